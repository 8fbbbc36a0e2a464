import { Get, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, nameOf } from '../../catalog/entry.js';
import { lineage } from '../../common/ids.js';
import { textOf } from '../../common/json.js';
import { abbreviate, fold } from '../../common/text.js';
import { TimeSlicer } from '../../common/time-slicer.js';
import { Home } from '../../devices/home.js';
import type { Device } from '../../devices/model/device.js';
import { HomeModel } from '../../devices/model/home-model.js';
import { statesIn } from '../../devices/slots/slot.js';
import { languageOf } from '../../i18n/request-language.js';
import { html } from '../../pages/html.js';
import { table } from '../../pages/kit/parts.js';
import { ConsoleViews } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { pageOf } from './paging.js';
import { asOwner, deviceLink, showInHome, STATES, withQuery } from './routes.js';

const STATES_PER_PAGE = 100;
const MACHINERY =
  /^(?:system|script|scene|mcp|admin)\.|^javascript\.\d+\.(?:scriptEnabled|scriptProblem|debug|variables)\./;

interface LooseState {
  state: Entry;
  /** The device in whose branch it lies, although that makes no use of it. */
  inside?: Device;
}

/** The writable states that belong to no device: where to look for what was not recognised. */
@ConsoleSection('/home/states')
export class LooseStatesController {
  private readonly slicer = new TimeSlicer();

  constructor(
    private readonly views: ConsoleViews,
    private readonly catalog: Catalog,
    private readonly model: HomeModel,
    private readonly home: Home,
  ) {}

  @Get()
  async show(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    const view = await this.views.of(response);
    const { say, request } = view;
    const [query, inside] = [textOf(request.query.query).trim(), request.query.inside === 'yes' ? 'yes' : ''];
    const home = await this.home.wholeViewFor(asOwner(caller), languageOf(request));
    const found = (await this.unused(query)).filter((loose) => (inside || !loose.inside) && home.sees(loose.state.id));
    const { items, links } = pageOf(view, withQuery(STATES, { query, inside }), found, STATES_PER_PAGE);
    const visible = new Set(home.devices.map(({ id }) => id));
    const rows = items.map(({ state, inside: device }) => [
      html`${abbreviate(nameOf(state, home.language), 200)}
      ${device && visible.has(device.id) && html`<div>${deviceLink(view, home, device)}</div>`}`,
      html`<code>${state.id}</code>`,
      state.role || '–',
      state.valueType ?? '–',
    ]);
    const headings = [say('common.name'), 'ID', say('home.role'), say('home.type')];
    showInHome(
      view,
      STATES,
      html`<section class="card">
        <p class="muted">${say('home.looseStatesHint')}</p>
        <form method="get" class="filters">
          <label>${say('home.nameIdRole')}<input type="search" name="query" value="${query}" /></label>
          <label
            >${say('home.where')}<select name="inside">
              <option value="">${say('home.outsideDevices')}</option>
              <option value="yes" ${inside && 'selected'}>${say('home.alsoUnusedOnesInside')}</option>
            </select></label
          >
          <button>${say('home.show')}</button>
        </form>
        ${table(headings, rows, say('home.noSuchState'))}${links}
      </section>`,
    );
  }

  private async unused(query: string): Promise<LooseState[]> {
    const used = new Set<string>();
    const branches = new Map<string, Device>();
    for (const { device, behind } of await this.model.current()) {
      for (const { id, slots } of [device, ...behind]) {
        branches.set(id, device);
        for (const state of statesIn(slots)) used.add(state.id).add(state.alias?.writeId ?? state.id);
      }
      await this.slicer.yieldIfDue();
    }
    const words = fold(query).split(' ');
    const fits = ({ idText, nameText, role }: Entry): boolean =>
      words.every((word) => idText.includes(word) || nameText.includes(word) || role.toLowerCase().includes(word));
    const states = this.catalog
      .startingWith('')
      .filter((entry) => entry.type === 'state' && entry.writable && !used.has(entry.id))
      .filter((state) => !MACHINERY.test(state.id) && fits(state));
    return this.slicer.map(states, (state) => ({
      state,
      inside: lineage(state.id)
        .map((id) => branches.get(id))
        .find(Boolean),
    }));
  }
}
