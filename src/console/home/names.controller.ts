import { Get, Post, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { type Entry, nameOf } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { fold, percentDecode } from '../../common/text.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import { languageOf } from '../../i18n/request-language.js';
import { inEachLanguage, type Say } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { Refused, refuseIfAny } from '../../pages/kit/outcome.js';
import { card, notice } from '../../pages/kit/parts.js';
import { type ConsoleView, ConsoleViews } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { asTyped, type Edit, fingerprint, languageFor, LONGEST_NAME, nameProblem } from './edit.js';
import { Editor } from './editor.js';
import { pageOf } from './paging.js';
import { asOwner, NAMES, showInHome, withQuery } from './routes.js';

// With long ids and names, more would not fit into the largest form that is accepted.
const NAMES_PER_PAGE = 80;
const FIELDS_IN_VIEW = 6;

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

const routeOf = ({ query }: Request): string =>
  withQuery(NAMES, { query: textOf(query.query).trim(), page: textOf(query.page) });

interface Sent {
  field: string;
  name: string;
  isTouched: boolean;
}

/** By id. */
function sentIn(form: JsonRecord): Map<string, Sent> {
  const sent = Object.entries(form).flatMap(([field, value]): [string, Sent][] => {
    const [, shown, id] = FIELD.exec(field) ?? [];
    const name = asTyped(textOf(value));
    return id ? [[percentDecode(id), { field, name, isTouched: fingerprint(name) !== shown }]] : [];
  });
  return new Map(sent);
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
  async show(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    return this.render(await this.views.of(response), asOwner(caller));
  }

  @Post()
  rename(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    const [owner, route] = [asOwner(caller), routeOf(response.req)];
    return this.views.answer(response, { route, at: 'names' }, (form, say) =>
      this.editor.save(owner, route, say, () => this.read(response.req, owner, form, say)),
    );
  }

  private async read(request: Request, owner: Caller, form: JsonRecord, say: Say): Promise<Edit | undefined> {
    const touched = [...sentIn(form)].filter(([, { isTouched }]) => isTouched);
    if (touched.length === 0) return undefined;
    const home = await this.home.wholeViewFor(owner, languageOf(request));
    const present = new Map(this.named(home, '', say).map((named) => [named.id, named]));
    const gone = touched.find(([id]) => !present.has(id));
    if (gone) throw new Refused(say('home.idNoLongerExists', { id: gone[0] }));
    refuseIfAny(
      say('form.refused'),
      Object.fromEntries(touched.map(([, { field, name }]) => [field, nameProblem(name, say)])),
    );
    const renames = touched
      .map(([id, { name }]) => ({ was: present.get(id)!, name }))
      .filter(({ was, name }) => name !== was.name);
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

  private async render(view: ConsoleView, owner: Caller): Promise<void> {
    const { say, request } = view;
    const query = textOf(request.query.query).trim();
    const home = await this.home.wholeViewFor(owner, languageOf(request));
    const { items, links } = pageOf(view, withQuery(NAMES, { query }), this.named(home, query, say), NAMES_PER_PAGE);
    const fields = view.result.fieldsAt('names');
    const refused = sentIn(fields.typed ?? {});
    const obstacle = this.editor.obstacleTo([], say);
    const field = (named: Named): Html => {
      const own = !obstacle && this.editor.obstacleTo([named.id, named.namedBy.id], say);
      return fields.input({
        name: refused.get(named.id)?.field ?? fieldOf(named),
        label: named.label,
        value: named.name,
        hint: own || undefined,
        attributes: html`required maxlength="${LONGEST_NAME}" title="${named.id}"
        ${(own || (obstacle && !fields.typed)) && 'readonly'}`,
      });
    };
    const group = (title: string, areRooms: boolean): Html | false => {
      const members = items.filter(({ isRoom }) => isRoom === areRooms);
      return members.length > 0 && card(title, html`<div class="columns">${members.map(field)}</div>`);
    };
    const saving =
      (!obstacle || fields.typed) &&
      html`<p class="actions saving">
        <button class="primary">${say('common.save')}</button>
        <span class="muted">${say('home.nameSeveralLanguages')}</span>
      </p>`;
    const content = html`${saving}${group(say('home.rooms'), true)}${group(say('home.devices'), false)}${items.length > FIELDS_IN_VIEW && saving}`;
    const body = html`${obstacle && notice(obstacle, 'warn')}
      <form method="get" action="${view.path(NAMES)}" class="card filters">
        <label>${say('home.deviceOrRoom')}<input type="search" name="query" value="${query}" /></label>
        <button>${say('home.show')}</button>
      </form>
      ${links}
      ${items.length > 0 ? view.form(routeOf(request), content, 'names') : notice(say('home.noRoomDeviceFits'), 'plain')}`;
    showInHome(view, NAMES, body);
  }
}
