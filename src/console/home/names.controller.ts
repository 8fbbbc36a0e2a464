import { Body, Get, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { type Entry, nameOf } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { Failure } from '../../common/failure.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { fold, percentDecode } from '../../common/text.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import { languageOf } from '../../i18n/request-language.js';
import { inEachLanguage, type Say } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { card, type ConsoleView, ConsoleViews, notice } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { asTyped, checkName, type Edit, fingerprint, languageFor, LONGEST_NAME } from './edit.js';
import { Editor } from './editor.js';
import { pageOf } from './paging.js';
import { asOwner, NAMES, showInHome, withQuery } from './routes.js';

// With long ids and names, more would not fit into the largest form that is accepted.
const NAMES_PER_PAGE = 80;

interface Named {
  id: string;
  name: string;
  namedBy: Entry;
  isRoom: boolean;
  /** Tells it from others of the same name. */
  label: string;
}

/** A field's name holds the fingerprint of what it showed, and the id, whose brackets would be read as nesting. */
const FIELD = /^name:([^:]+):(.+)$/s;
const fieldOf = ({ id, name }: Named): string => `name:${fingerprint(name)}:${encodeURIComponent(id)}`;

/** What the owner typed over, by id. */
function touchedIn(form: JsonRecord): Map<string, string> {
  const touched = Object.entries(form).flatMap(([field, value]): [string, string][] => {
    const [, shown, id] = FIELD.exec(field) ?? [];
    const name = asTyped(textOf(value));
    return id && fingerprint(name) !== shown ? [[percentDecode(id), name]] : [];
  });
  return new Map(touched);
}

/** Renames rooms and many devices in one form. */
@ConsoleSection('/home/names')
export class NamesController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly home: Home,
    private readonly enums: Enums,
    private readonly editor: Editor,
  ) {}

  @Get()
  show(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    return this.render(this.views.of(response), asOwner(caller));
  }

  @Post()
  async rename(@Res() response: Response, @CurrentCaller() caller: Caller, @Body() form: JsonRecord): Promise<void> {
    const [view, owner, touched] = [this.views.of(response), asOwner(caller), touchedIn(form)];
    const next = await this.editor.save(owner, this.routeOf(view), () => this.read(view, owner, touched));
    return next instanceof Failure ? this.render(view, owner, next, touched) : view.goTo(next);
  }

  private routeOf({ request: { query } }: ConsoleView): string {
    return withQuery(NAMES, { query: textOf(query.query).trim(), page: textOf(query.page) });
  }

  private async read(view: ConsoleView, owner: Caller, touched: Map<string, string>): Promise<Edit | undefined> {
    if (touched.size === 0) return undefined;
    const { say } = view;
    const home = await this.home.wholeViewFor(owner, languageOf(view.request));
    const present = new Map(this.named(home, '', say).map((named) => [named.id, named]));
    const renames = [...touched].flatMap(([id, name]) => {
      const was = present.get(id);
      if (!was) throw new Failure('not_found', say('home.idNoLongerExists', { id }), '');
      checkName(name, say);
      return name === was.name ? [] : [{ was, name }];
    });
    return {
      request: {
        renames: renames.map(({ was, name }) => ({ target: was.id, name })),
        language: languageFor(
          renames.map(({ was }) => was.namedBy),
          home.language,
        ),
      },
      summary: renames.map(({ was, name }) => inEachLanguage(() => `${was.name} → ${name}`)),
    };
  }

  /** In the order of rooms and ids, so that nothing moves to another page when it is renamed. */
  private named(home: HomeView, query: string, say: Say): Named[] {
    const rooms = this.enums
      .list('rooms')
      .filter(({ id, nameText }) => home.sees(id) && nameText.includes(fold(query)))
      .map((room): Named => {
        const name = asTyped(nameOf(room, home.language));
        return { id: room.id, name, namedBy: room, isRoom: true, label: room.id.replace('enum.rooms.', '') };
      });
    const devices = (query ? home.search(query, {}) : home.devices)
      .map((device) => ({ device, place: `${device.rooms[0] ?? '~'} ${device.id}` }))
      .sort((a, b) => (a.place < b.place ? -1 : 1))
      .map(({ device }): Named => {
        const label = [home.roomOf(device), say(`type.${device.type}`)].filter(Boolean).join(' · ');
        return { id: device.id, name: asTyped(home.nameOf(device)), namedBy: device.namedBy, isRoom: false, label };
      });
    return [...rooms, ...devices];
  }

  private async render(
    view: ConsoleView,
    owner: Caller,
    failure?: Failure,
    typed?: Map<string, string>,
  ): Promise<void> {
    const { say, request } = view;
    const query = textOf(request.query.query).trim();
    const home = await this.home.wholeViewFor(owner, languageOf(request));
    const { items, links } = pageOf(view, withQuery(NAMES, { query }), this.named(home, query, say), NAMES_PER_PAGE);
    const field = (named: Named): Html =>
      html`<label title="${named.id}"
        ><span class="muted">${named.label}</span
        ><input
          name="${fieldOf(named)}"
          value="${typed?.get(named.id) ?? named.name}"
          required
          maxlength="${LONGEST_NAME}"
          autocomplete="off"
      /></label>`;
    const group = (title: string, members: Named[]): Html | false =>
      members.length > 0 && card(title, html`<div class="columns">${members.map(field)}</div>`);
    const fields = html`${group(
        say('home.rooms'),
        items.filter(({ isRoom }) => isRoom),
      )}
      ${group(
        say('home.devices'),
        items.filter(({ isRoom }) => !isRoom),
      )}
      <p class="actions saving">
        <button class="primary">${say('common.save')}</button>
        <span class="muted">${say('home.nameSeveralLanguages')}</span>
      </p>`;
    const body = html`${this.editor.notices(view, failure)}
      <form method="get" action="${view.path(NAMES)}" class="card filters">
        <label>${say('home.deviceOrRoom')}<input type="search" name="query" value="${query}" /></label>
        <button>${say('home.show')}</button>
      </form>
      ${links}
      ${items.length > 0 ? view.form(this.routeOf(view), fields, 'names') : notice(say('home.noRoomDeviceFits'), 'plain')}`;
    showInHome(view, NAMES, body, failure && 400);
  }
}
