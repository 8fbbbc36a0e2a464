import { Get, Param, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { Standings } from '../../changes/standings.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import type { Device, Polarity } from '../../devices/model/device.js';
import { linksIn, pointOf } from '../../devices/slots/slot.js';
import { StatusReader } from '../../devices/status/status-reader.js';
import { languageOf } from '../../i18n/request-language.js';
import { type Say, type Wording, wording } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { card, facts, notice } from '../../pages/kit/parts.js';
import { type ConsoleView, ConsoleViews } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { correctionFields, readCorrections } from './correction-form.js';
import { describeValues } from './device-words.js';
import { Editor } from './editor.js';
import { asOwner, deviceRoute, showInHome } from './routes.js';
import { standingBadges } from './standing.js';
import { wiringTable } from './wiring.js';

const POLARITIES: Record<Polarity, Wording> = {
  known: wording('home.polarityKnown'),
  assumed: wording('home.polarityAssumed'),
  unknown: wording('home.polarityUnknown'),
};

function directionOf({ polarity, slots, corrections }: Device, say: Say): string | undefined {
  if (corrections.inverted && polarity !== 'unknown') {
    const isTurned = linksIn(slots).some(([, link]) => pointOf(link).flipped) || (slots.open && slots.close);
    return isTurned ? say('home.turnedRoundOwner') : say('home.nothingCouldTurnedRound');
  }

  return polarity === 'unknown' || (slots.lock ?? slots.gate ?? slots.position) ? say(POLARITIES[polarity]) : undefined;
}

/** One device: what it was taken for and why, and the owner's corrections. */
@ConsoleSection('/home/devices')
export class DeviceController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly home: Home,
    private readonly statuses: StatusReader,
    private readonly standings: Standings,
    private readonly editor: Editor,
  ) {}

  @Get(':id')
  async show(@Res() response: Response, @CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    const [view, owner] = [await this.views.of(response), asOwner(caller)];
    const { say } = view;
    const [home, device] = await this.find(response, owner, id);
    if (!device) return showInHome(view, undefined, notice(say('home.noDeviceId', { id }), 'plain'), 404);
    const fields = view.result.fieldsAt('corrections');
    const obstacle = this.editor.obstacleTo([device.main.id], say);
    // A refused form stays, so that what was typed can be sent again once the obstacle has gone.
    const form =
      (!obstacle || fields.typed) && view.form(deviceRoute(id), correctionFields(home, device, fields, say), '');
    const body = html`<div class="columns">
        ${card(home.nameOf(device), await this.facts(view, owner, home, device))}
        ${card(say('home.correctIt'), html`${view.outcome('corrections')}${obstacle && notice(obstacle, 'warn')}${form}`)}
      </div>
      ${card(say('home.itsStates'), wiringTable(device.slots, say))}`;
    showInHome(view, undefined, body);
  }

  @Post(':id')
  correct(@Res() response: Response, @CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    const [owner, route] = [asOwner(caller), deviceRoute(id)];
    return this.views.answer(response, { route, at: 'corrections' }, (form, say) =>
      this.editor.save(owner, route, say, async () => {
        const [home, device] = await this.find(response, owner, id);
        return device && readCorrections(home, device, form, say);
      }),
    );
  }

  private async find({ req }: Response, owner: Caller, id: string): Promise<[HomeView, Device | undefined]> {
    const home = await this.home.wholeViewFor(owner, languageOf(req));
    return [home, home.devices.find((device) => device.id === id)];
  }

  private async facts({ say }: ConsoleView, owner: Caller, home: HomeView, device: Device): Promise<Html> {
    const { type, reason, ungrouped, corrections } = device;
    const status = (await this.statuses.read(owner, [device]))[0]!;
    const badges = standingBadges(device, await this.standings.for(owner), say);
    return html`${corrections.ignored && notice(say('home.deviceIgnored'), 'warn')}
    ${facts([
      [say('home.type'), html`${say(`type.${type}`)} ${badges}`],
      [say('home.decidedBy'), say(reason)],
      [
        say('home.room'),
        home
          .roomsOf(device)
          .map((room) => home.labelOf(room))
          .join(', '),
      ],
      [
        say('home.now'),
        [describeValues(status, say), status.isOffline && say('measure.offline')].filter(Boolean).join(' · '),
      ],
      [say('home.alsoCalled'), device.spokenNames.join(', ')],
      [say('home.groups'), ungrouped && `${say('home.leftOut')} ${say(ungrouped)}`],
      [say('home.direction'), directionOf(device, say)],
      ['ID', html`<code>${device.id}</code>`],
    ])}`;
  }
}
