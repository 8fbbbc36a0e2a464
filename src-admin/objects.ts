import { type Assignments, IdList, type Objects } from '../src/access/id-list.js';
import { type Entry, membersOf, nameOf, toEntry } from '../src/catalog/entry.js';
import { lineage, parentId } from '../src/common/ids.js';
import { memoized } from '../src/common/memoized.js';
import { wordsOf } from '../src/common/text.js';
import { Gui } from './admin.js';
import { loader } from './use-loaded.js';

const GROUPS = ['rooms', 'functions', 'devices', 'objects'] as const;
const CHOICES_OF_A_GROUP = 50;

export interface Choice {
  id: string;
  name: string;
  group: (typeof GROUPS)[number];
}

export interface Coverage {
  states: number;
  /** Of the devices, or of the objects that belong to none. */
  names: string[];
}

function groupOf({ id, type }: Entry): Choice['group'] {
  if (id.startsWith('enum.rooms.')) return 'rooms';
  if (id.startsWith('enum.functions.')) return 'functions';
  return type === 'device' && !id.startsWith('system.') ? 'devices' : 'objects';
}

/** The home's objects, read through admin, so that it works while the instance is stopped or runs inside web. */
export class HomeObjects implements Objects, Assignments {
  private readonly entries = new Map<string, Entry>();
  private readonly children = new Map<string, Entry[]>();
  private readonly enumsByMember = new Map<string, Entry[]>();
  private readonly searched: { entry: Entry; group: Choice['group']; text: string }[];
  private readonly coverages = new Map<string, Coverage>();

  constructor(objects: Record<string, object>) {
    for (const id of Object.keys(objects).toSorted()) {
      const entry = toEntry(id, objects[id] ?? {});
      this.entries.set(id, entry);
      for (const holder of lineage(parentId(id))) memoized(this.children, holder, (): Entry[] => []).push(entry);
    }
    for (const group of this.below('enum'))
      for (const id of membersOf(group)) memoized(this.enumsByMember, id, (): Entry[] => []).push(group);
    this.searched = [...this.all()]
      .filter(({ id }) => id.includes('.'))
      .map((entry) => ({
        entry,
        group: groupOf(entry),
        text: entry.nameText + this.deviceOf(entry).nameText + entry.idText,
      }));
  }

  get(id: string): Entry | undefined {
    return this.entries.get(id);
  }

  all(): Iterable<Entry> {
    return this.entries.values();
  }

  below(id: string): Entry[] {
    return this.children.get(id) ?? [];
  }

  assignedTo(id: string): Entry[] {
    return this.enumsByMember.get(id) ?? [];
  }

  /** With its device's name in front, since many states are called "Switch". */
  nameOf(entry: Entry): string {
    const language = Gui.I18n.getLanguage();
    return [...new Set([this.deviceOf(entry), entry])].map((part) => nameOf(part, language)).join(' › ');
  }

  /** What has every typed word in its name or id. Before anything is typed: the rooms, functions and devices. */
  choices(typed: string, withEnums: boolean): Choice[] {
    const words = wordsOf(typed);
    const found = this.searched.filter(({ text }) => words.every((word) => text.includes(word)));
    return GROUPS.slice(withEnums ? 0 : 2, words.length > 0 ? undefined : -1).flatMap((group) =>
      found
        .filter((choice) => choice.group === group)
        .slice(0, CHOICES_OF_A_GROUP)
        .map(({ entry }) => ({ id: entry.id, name: this.nameOf(entry), group })),
    );
  }

  /** By the server's own rules. */
  coverageOf(items: string[]): Coverage {
    return memoized(this.coverages, items.join(), () => {
      const covered = [...new IdList(items, this, this).covered()];
      const states = covered.filter(({ type }) => type === 'state');
      const ids = new Set(covered.map(({ id }) => id));
      const shownAs = (entry: Entry): Entry => (ids.has(this.deviceOf(entry).id) ? this.deviceOf(entry) : entry);
      const things = new Set((states.length > 0 ? states : covered).map(shownAs));
      return { states: states.length, names: [...things].map((thing) => this.nameOf(thing)) };
    });
  }

  private deviceOf(entry: Entry): Entry {
    const holders = lineage(entry.id).flatMap((id) => this.get(id) ?? []);
    return holders.find(({ type }) => type === 'device') ?? holders.find(({ type }) => type === 'channel') ?? entry;
  }
}

export const useObjects = loader(async (socket) => new HomeObjects(await socket.getObjects(true, true)));
