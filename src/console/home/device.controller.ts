import { Body, Get, Param, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { WriteGate } from '../../changes/write-gate.js';
import { Failure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import type { Device, Polarity } from '../../devices/model/device.js';
import { linksIn, pointOf } from '../../devices/slots/slot.js';
import { StatusReader } from '../../devices/status/status-reader.js';
import { languageOf } from '../../i18n/request-language.js';
import { type Say, type Wording, wording } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { badge, card, type ConsoleView, ConsoleViews, notice } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { correctionFields, readCorrections } from './correction-form.js';
import { describeValues } from './device-words.js';
import { Editor } from './editor.js';
import { asOwner, deviceRoute, showInHome } from './routes.js';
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
    private readonly writeGate: WriteGate,
    private readonly editor: Editor,
  ) {}

  @Get(':id')
  show(@Res() response: Response, @CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.render(this.views.of(response), asOwner(caller), id);
  }

  @Post(':id')
  async correct(
    @Res() response: Response,
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() form: JsonRecord,
  ): Promise<void> {
    const [view, owner] = [this.views.of(response), asOwner(caller)];
    const next = await this.editor.save(owner, deviceRoute(id), async () => {
      const [home, device] = await this.find(view, owner, id);
      return device && readCorrections(home, device, form, view.say);
    });
    return next instanceof Failure ? this.render(view, owner, id, next, form) : view.goTo(next);
  }

  private async find(view: ConsoleView, owner: Caller, id: string): Promise<[HomeView, Device | undefined]> {
    const home = await this.home.wholeViewFor(owner, languageOf(view.request));
    return [home, home.devices.find((device) => device.id === id)];
  }

  private async render(
    view: ConsoleView,
    owner: Caller,
    id: string,
    failure?: Failure,
    form?: JsonRecord,
  ): Promise<void> {
    const { say } = view;
    const [home, device] = await this.find(view, owner, id);
    if (!device) {
      const text = say('home.noDeviceId', { id });
      return showInHome(view, undefined, notice(text, 'plain'), 404);
    }
    const corrections = view.form(deviceRoute(id), correctionFields(home, device, say, form), '');
    const body = html`${this.editor.notices(view, failure)}
      <div class="columns">
        ${card(home.nameOf(device), await this.facts(view, owner, home, device))}
        ${card(say('home.correctIt'), corrections)}
      </div>
      ${card(say('home.itsStates'), wiringTable(device.slots, say))}`;
    showInHome(view, undefined, body, failure && 400);
  }

  private async facts({ say }: ConsoleView, owner: Caller, home: HomeView, device: Device): Promise<Html> {
    const { type, reason, ungrouped, corrections } = device;

    const status = (await this.statuses.read(owner, [device]))[0]!;
    const isGuarded = await this.writeGate.guards(device.main);
    const facts: [label: string, content: Html | string | false | undefined][] = [
      [say('home.type'), html`${say(`type.${type}`)} ${isGuarded && badge(say('home.guarded'), 'good')}`],
      [say('home.decidedBy'), say(reason)],
      [say('home.room'), home.roomOf(device)],
      [say('home.now'), [describeValues(status, say), status.isOffline && 'offline'].filter(Boolean).join(' · ')],
      [say('home.alsoCalled'), device.spokenNames.join(', ')],
      [say('home.groups'), ungrouped && `${say('home.leftOut')} ${say(ungrouped)}`],
      [say('home.direction'), directionOf(device, say)],
      ['ID', html`<code>${device.id}</code>`],
    ];
    return html`${corrections.ignored && notice(say('home.deviceIgnored'), 'warn')}
      <dl class="facts">
        ${facts.map(
          ([label, content]) =>
            content &&
            html`<dt>${label}</dt>
              <dd>${content}</dd>`,
        )}
      </dl>`;
  }
}
