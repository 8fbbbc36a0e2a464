import { Get, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { SCOPES } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, nameOf } from '../../catalog/entry.js';
import { type Standing, Standings } from '../../changes/standings.js';
import { textOf } from '../../common/json.js';
import { isSettable } from '../../devices/capabilities/index.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import type { Device } from '../../devices/model/device.js';
import { HomeModel } from '../../devices/model/home-model.js';
import type { DeviceStatus } from '../../devices/status/device-status.js';
import { StatusReader } from '../../devices/status/status-reader.js';
import { languageOf } from '../../i18n/request-language.js';
import type { Say } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { badge, card, notice } from '../../pages/kit/parts.js';
import { Settings } from '../../settings/settings.js';
import { type ConsoleView, ConsoleViews } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { bareUser } from '../people.js';
import { describeValues } from './device-words.js';
import { deviceLink, HOME, showInHome } from './routes.js';
import { standingBadges } from './standing.js';

const DEVICES_SHOWN = 600;

@ConsoleSection('/home')
export class HomeController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly settings: Settings,
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly standings: Standings,
    private readonly model: HomeModel,
    private readonly home: Home,
    private readonly statuses: StatusReader,
  ) {}

  @Get()
  async show(
    @Res() response: Response,
    @Query('user') typedUser: unknown,
    @Query('query') typedQuery: unknown,
  ): Promise<void> {
    const view = await this.views.of(response);
    const { say, request } = view;
    const users = this.catalog.below('system.user').map(({ id }) => id);
    const caller = {
      user: users.find((id) => id === typedUser) ?? this.settings.defaultUser,
      scopes: SCOPES,
      client: 'console',
    };
    const home = await this.home.wholeViewFor(caller, languageOf(request));
    const query = textOf(typedQuery).trim();
    const found = query ? home.search(query, {}) : home.devices;
    const devices = found.filter(({ corrections }) => !corrections.ignored);
    const ignored = found.filter(({ corrections }) => corrections.ignored);
    const statuses = await this.statuses.read(caller, devices.slice(0, DEVICES_SHOWN));
    const placed = statuses.flatMap((status) => {
      const roomIds = home.roomsOf(status.device);
      return (roomIds.length > 0 ? roomIds : ['~']).map((roomId) => ({ roomId, status }));
    });
    const rooms = [...Map.groupBy(placed, ({ roomId }) => roomId)].sort(([a], [b]) => (a < b ? -1 : 1));
    const standingOf = await this.standings.for(caller);
    const cards = rooms.map(([roomId, inRoom]) => {
      const items = inRoom.map(({ status }) => this.item(view, home, status, standingOf));
      return card(
        roomId === '~' ? say('home.withoutARoom') : home.labelOf(roomId),
        html`<ul class="devices">
          ${items}
        </ul>`,
      );
    });
    showInHome(
      view,
      HOME,
      html`
        <form method="get" class="card filters">
          <label
            >${say('home.asUser')}<select name="user">
              ${users.map((id) => html`<option value="${id}" ${id === caller.user && 'selected'}>${bareUser(id)}</option>`)}
            </select></label
          >
          <label>${say('home.deviceOrRoom')}<input type="search" name="query" value="${query}" /></label>
          <button>${say('home.show')}</button>
        </form>
        ${devices.length === 0 && notice(say('home.assistantSeesNoSuch'), 'plain')}
        ${devices.length > DEVICES_SHOWN && notice(say('home.showingSome', { shown: DEVICES_SHOWN, length: devices.length }), 'plain')}
        <div class="masonry">
          ${cards}${this.ignored(view, home, ignored)}${!query && (await this.unseen(home, say))}
        </div>
      `,
    );
  }

  private item(view: ConsoleView, home: HomeView, status: DeviceStatus, standingOf: (state: Entry) => Standing): Html {
    const [{ say }, { device }] = [view, status];
    const takesCommands = isSettable(device);
    return html`<li>
      <div>
        ${deviceLink(view, home, device)}
        <span class="muted">${say(`type.${device.type}`)}</span>
      </div>
      <div class="muted">
        ${describeValues(status, say)} ${status.isOffline && badge(say('measure.offline'), 'bad')}
        ${status.doubts().unconfirmed && badge(say('home.unconfirmed'), 'warn')}
        ${status.is('low_battery') && badge(say('home.lowBattery'), 'warn')} ${standingBadges(device, standingOf, say)}
        ${takesCommands && device.ungrouped && badge(say('home.notInGroups'))}
        ${device.polarity === 'unknown' && badge(say('home.directionUnknown'), 'warn')}
      </div>
    </li>`;
  }

  private ignored(view: ConsoleView, home: HomeView, devices: Device[]): Html | false {
    const { say } = view;
    const more = devices.length - DEVICES_SHOWN;
    return (
      devices.length > 0 &&
      card(
        say('home.ignored'),
        html`<ul class="devices">
          ${devices.slice(0, DEVICES_SHOWN).map((device) => html`<li>${deviceLink(view, home, device)} <span class="muted">${home.roomOf(device)}</span></li>`)}
          ${more > 0 && html`<li class="muted">${say('home.andMore', { more })}</li>`}
        </ul>`,
      )
    );
  }

  private async unseen(home: HomeView, say: Say): Promise<Html | false> {
    const seen = new Set(home.devices.map(({ id }) => id));
    const devices = (await this.model.current()).map(({ device }) => device).filter(({ id }) => !seen.has(id));
    const reason = ({ main }: Device): Html =>
      this.policy.isHidden(main.id) ? badge(say('home.hidden'), 'warn') : badge(say('home.noRight'));
    const items = devices.slice(0, DEVICES_SHOWN).map(
      (device) =>
        html`<li>
          <div>
            <strong title="${device.id}">${nameOf(device.namedBy, home.language)} ${device.nameSuffix}</strong>
            ${reason(device)}
          </div>
        </li>`,
    );
    return (
      devices.length > 0 &&
      card(
        say('home.invisibleAssistant'),
        html`<ul class="devices">
          ${items}
        </ul>`,
      )
    );
  }
}
