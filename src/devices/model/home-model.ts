import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Catalog, type CatalogChange } from '../../catalog/catalog.js';
import { type Entry, membersOf } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { lineage, parentId } from '../../common/ids.js';
import { memoized } from '../../common/memoized.js';
import { TimeSlicer } from '../../common/time-slicer.js';
import { dialectOf } from '../dialects/index.js';
import { statesIn } from '../slots/slot.js';
import { type Candidate, withAliasesStandingIn } from './alias-devices.js';
import { assembleDevices } from './assemble.js';
import type { Device } from './device.js';
import { Evidence } from './evidence.js';
import { isOwnTree } from './vocabulary.js';

const NO_DEVICES =
  /^(?:system|enum|script|scene|_design|mcp|admin|backitup|discovery)[./]|^javascript\.\d+\.script(?:Enabled|Problem)\./;

/** Every device of the installation. After a change only the branches that it touches are worked out again. */
@Injectable()
export class HomeModel implements OnModuleInit {
  hasBuilt = false;
  private byUnit = new Map<string, Device[]>();
  private readonly standIns = new WeakMap<Candidate[], Map<Device, Device>>();
  private readonly owners = new WeakMap<Device[], Map<string, Device>>();
  private touched = new Set<string>();
  private readonly slicer = new TimeSlicer();
  private candidates: Candidate[] = [];
  private refreshing?: Promise<void>;

  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
  ) {
    catalog.changes.subscribe((change) => this.note(change));
  }

  onModuleInit(): void {
    // A fault here shows, and is logged, when the first call asks for the devices.
    this.current().catch(() => {});
  }

  /** Knows nothing of rights: ask `Home` instead. */
  async current(): Promise<readonly Candidate[]> {
    await this.catalog.loaded;
    await this.refreshing;
    if (!this.hasBuilt || this.touched.size > 0)
      this.refreshing ??= this.refresh().finally(() => (this.refreshing = undefined));
    // Also one that another call has begun a moment ago.
    await this.refreshing;
    return this.candidates;
  }

  /** A model of a fork of the catalog, which works out anew only what is changed there. Call `current` first. */
  fork(catalog: Catalog, enums: Enums): HomeModel {
    const copy = new HomeModel(catalog, enums);
    [copy.byUnit, copy.touched, copy.candidates] = [new Map(this.byUnit), new Set(this.touched), this.candidates];
    copy.hasBuilt = true;
    return copy;
  }

  /** The alias device that stands in for this one, or else itself. Call `current` first. */
  shownAs(device: Device): Device {
    const standIns = memoized(
      this.standIns,
      this.candidates,
      (candidates) =>
        new Map(candidates.flatMap(({ device: shown, behind }) => behind.map((real) => [real, shown] as const))),
    );
    return standIns.get(device) ?? device;
  }

  /** The device that a state belongs to, as its adapter made it: no alias stands in for it. Call `current` first. */
  deviceWith(state: Entry): Device | undefined {
    const devices = this.byUnit.get(this.unitOf(state.id));
    if (!devices) return undefined;
    const owners = memoized(
      this.owners,
      devices,
      () =>
        new Map(
          devices.toReversed().flatMap((device) => statesIn(device.slots).map(({ id }) => [id, device] as const)),
        ),
    );
    return owners.get(state.id);
  }

  private note({ id, before, after }: CatalogChange): void {
    const ids = id.startsWith('enum.') ? [before, after].flatMap((entry) => (entry ? membersOf(entry) : [])) : [id];
    for (const touched of ids) if (!NO_DEVICES.test(touched)) this.touched.add(touched);
    const reportedFor = dialectOf(id)?.reportsFor?.(id);
    if (reportedFor) this.touched.add(reportedFor);
  }

  /** The branch that is one physical thing: the nearest device above a state, else its outermost channel, else its folder. */
  private unitOf(stateId: string): string {
    const spoken = dialectOf(stateId)?.unit?.exec(stateId)?.[0];
    if (spoken) return spoken;
    const holders = lineage(parentId(stateId)).flatMap((id) => this.catalog.get(id) ?? []);
    const device = holders.find(({ type }) => type === 'device');
    const channels = holders.filter(({ type }) => type === 'channel');
    // People group aliases and variables in channels as freely as in folders.
    return (isOwnTree(stateId) ? (channels[0] ?? device) : (device ?? channels.at(-1)))?.id ?? parentId(stateId);
  }

  private statesAt(id: string): Entry[] {
    return [this.catalog.get(id), ...this.catalog.below(id)].filter((entry): entry is Entry => entry?.type === 'state');
  }

  private async refresh(): Promise<void> {
    const touched = [...this.touched];
    this.touched.clear();
    const units = this.hasBuilt ? await this.unitsAround(touched) : await this.allUnits();
    for (const [unitId, states] of units) {
      const evidence = new Evidence(this.catalog, this.enums, unitId);
      const devices = states.length > 0 ? await assembleDevices(states, evidence, this.slicer) : [];
      if (devices.length > 0) this.byUnit.set(unitId, devices);
      else this.byUnit.delete(unitId);
      await this.slicer.yieldIfDue();
    }
    this.candidates = withAliasesStandingIn([...this.byUnit.values()].flat());
    this.hasBuilt = true;
  }

  private async allUnits(): Promise<Map<string, Entry[]>> {
    const units = new Map<string, Entry[]>();
    for (const [index, entry] of this.catalog.startingWith('').entries()) {
      if (entry.type !== 'state' || NO_DEVICES.test(entry.id)) continue;
      const unitId = this.unitOf(entry.id);
      if (!units.get(unitId)?.push(entry)) units.set(unitId, [entry]);
      if (index % 500 === 0) await this.slicer.yieldIfDue();
    }
    return units;
  }

  /** A new or deleted device or channel moves the states below it to another unit, so both sides are redone. */
  private async unitsAround(ids: string[]): Promise<Map<string, Entry[]>> {
    const unitIds = new Set<string>();
    for (const id of ids) {
      for (const { id: stateId } of this.statesAt(id)) {
        for (const holder of lineage(parentId(stateId))) if (this.byUnit.has(holder)) unitIds.add(holder);
        unitIds.add(this.unitOf(stateId));
      }
      for (const holder of lineage(id)) if (this.byUnit.has(holder)) unitIds.add(holder);
      unitIds.add(this.unitOf(id));
      await this.slicer.yieldIfDue();
    }
    const units = new Map<string, Entry[]>();
    for (const unitId of unitIds) {
      units.set(
        unitId,
        this.statesAt(unitId).filter(({ id }) => !NO_DEVICES.test(id) && this.unitOf(id) === unitId),
      );
      await this.slicer.yieldIfDue();
    }
    return units;
  }
}
