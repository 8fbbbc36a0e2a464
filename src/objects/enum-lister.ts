import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, membersOf, nameOf } from '../catalog/entry.js';
import { type EnumKind, Enums } from '../catalog/enums.js';
import { parentId } from '../common/ids.js';
import { textOf } from '../common/json.js';
import { offsetOf, type PageInfo, pageInfo, takeFitting } from '../common/paging.js';
import { ObjectsDb } from '../iobroker/objects-db.js';

const ROWS_FETCHED = 700;
const ICON_CHARACTERS = 20_000;

export interface EnumRequest {
  language?: string;
  withIcons?: boolean;
  cursor?: string;
}

interface Labelled {
  id: string;
  name: string;
  color?: string;
  icon?: string;
}

interface MemberView extends Labelled, Pick<Entry, 'type' | 'min' | 'max' | 'step' | 'unit'> {
  stateType?: string;
  role?: string;
}

export interface EnumView extends Labelled {
  parent?: string;
  items: MemberView[];
}

@Injectable()
export class EnumLister {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly access: Access,
    private readonly db: ObjectsDb,
  ) {}

  /** Pages run over members, so one large room continues on the next page. `total` counts the enums. */
  async list(caller: Caller, kind: EnumKind, request: EnumRequest): Promise<[EnumView[], PageInfo]> {
    this.access.require(caller, 'object.list', `list ${kind}`);
    const visible = this.access.listable(caller);
    const groups = this.enums.list(kind).filter(visible);
    const rows = groups.flatMap((group): [Entry, Entry | undefined][] => {
      const members = membersOf(group)
        .flatMap((id) => this.catalog.get(id) ?? [])
        .filter(visible);
      return members.length > 0 ? members.map((member) => [group, member]) : [[group, undefined]];
    });
    const start = offsetOf(request.cursor);
    const window = rows.slice(start, start + ROWS_FETCHED);
    const icons = await this.iconsOf(request.withIcons ? window.flat() : []);
    const language = request.language ?? this.catalog.language;

    let current: Entry | undefined;
    const taken = takeFitting(window, ([group, member]) => {
      const head = group === current ? undefined : this.presentEnum(group, language, icons);
      current = group;
      return { head, item: member && presentMember(member, language, icons) };
    });
    const views: EnumView[] = [];
    for (const { head, item } of taken) {
      if (head) views.push(head);
      if (item) views.at(-1)?.items.push(item);
    }
    return [views, { ...pageInfo(rows.length, start + taken.length), total: groups.length }];
  }

  private presentEnum(group: Entry, language: string, icons: Map<string, string>): EnumView {
    const parent = parentId(group.id);
    return {
      ...labelled(group, this.enums.label(group, language), icons),
      parent: parent.split('.').length > 2 ? parent : undefined,
      items: [],
    };
  }

  /** Icons are often whole images, so the index leaves them in the database. */
  private async iconsOf(entries: (Entry | undefined)[]): Promise<Map<string, string>> {
    const ids = [...new Set(entries.flatMap((entry) => entry?.id ?? []))];
    const icons = await Promise.all(
      ids.map(async (id) => [id, textOf((await this.db.get(id))?.common?.icon)] as const),
    );
    return new Map(icons.filter(([, icon]) => icon && icon.length <= ICON_CHARACTERS));
  }
}

function labelled({ id, extra }: Entry, name: string, icons: Map<string, string>): Labelled {
  return { id, name, color: textOf(extra.color) || undefined, icon: icons.get(id) };
}

function presentMember(member: Entry, language: string, icons: Map<string, string>): MemberView {
  const { type, valueType, role, min, max, step, unit } = member;
  return {
    ...labelled(member, nameOf(member, language), icons),
    type,
    stateType: valueType,
    role: role || undefined,
    min,
    max,
    step,
    unit,
  };
}
