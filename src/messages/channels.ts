import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { nameOf } from '../catalog/entry.js';
import { usersOf } from '../changes/telegram-chats.js';
import { isWithin, parentId } from '../common/ids.js';
import type { HomeView } from '../devices/home-view.js';
import { wordList } from '../devices/slots/flag.js';
import { ObjectsDb } from '../iobroker/objects-db.js';
import { StatesDb } from '../iobroker/states-db.js';
import type { Delivery } from '../rule-engine/program.js';
import { Settings, splitRecipient } from '../settings/settings.js';
import { type Channel, nameTextOf, type Recipient, TEXT_ADAPTERS } from './channel.js';

const ECHO_SPEECH = /^(alexa2\.\d+)\.Echo-Devices\.[^.]+(?=\.Commands\.speak$)/;
const SONOS_SPEECH = /^sonos\.\d+\.root\.[^.]+(?=\.tts$)/;

/** Finds the home's messengers and speakers, each with the recipients that it knows or the owner has listed. */
@Injectable()
export class Channels {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly policy: Policy,
    private readonly objects: ObjectsDb,
    private readonly states: StatesDb,
    private readonly settings: Settings,
  ) {}

  async all(caller: Caller, view: HomeView): Promise<Channel[]> {
    const texting = Object.keys(TEXT_ADAPTERS).flatMap((adapter) => this.instancesOf(caller, adapter));
    const sayits = this.instancesOf(caller, 'sayit');
    return [
      ...(await Promise.all(texting.map((instance) => this.messenger(instance)))),
      ...sayits.map((id): Channel => {
        const recipients = [
          { adapter: 'sayit', instance: id, name: id, nameText: nameTextOf(id), isDefault: true } as const,
        ];
        return { id, words: ['sayit'], isSpoken: true, recipients };
      }),
      ...this.instancesOf(caller, 'alexa2').map((instance) =>
        this.speakers(view, instance, 'alexa, alexa2, echo', ECHO_SPEECH, (write) => ({
          adapter: 'alexa2',
          instance,
          write,
        })),
      ),
      ...(await this.sonos(caller, view, sayits)),
    ];
  }

  private instancesOf(caller: Caller, adapter: string): string[] {
    return this.catalog
      .below(`system.adapter.${adapter}`)
      .filter(({ id, type, extra }) => type === 'instance' && extra.enabled && this.readGate.find(caller, id))
      .map(({ id }) => id.replace('system.adapter.', ''))
      .filter((id) => !this.policy.isHidden(id));
  }

  private async messenger(instance: string): Promise<Channel> {
    const adapter = parentId(instance) as Delivery['adapter'];
    const kind = TEXT_ADAPTERS[adapter]!;
    const [object, users] = await Promise.all([
      this.objects.get(`system.adapter.${instance}`),
      usersOf(this.states, instance),
    ]);
    const listed = this.settings.messageRecipients
      .map(splitRecipient)
      .filter(({ address }) => kind.takes?.test(address));
    const known = kind.known(object?.native ?? {}, users);
    const byAddress = Map.groupBy([...listed, ...known], ({ address }) => address?.toLowerCase());
    const recipients = [...byAddress.values()].map((same): Recipient => {
      const [{ name, address }] = same as [(typeof same)[0]];
      const names = same.flatMap((one) => [one.name, 'otherName' in one ? one.otherName : undefined]);
      const isDefault = same.some((one) => 'isDefault' in one && one.isDefault);
      return { adapter, instance, name, address, nameText: nameTextOf(...names), isDefault };
    });
    return { id: instance, words: wordList(kind.words), isSpoken: false, recipients };
  }

  /** A Sonos speaker plays a sound file, which sayit makes and has a web instance serve. */
  private async sonos(caller: Caller, view: HomeView, sayits: string[]): Promise<Channel[]> {
    const objects = await Promise.all(sayits.map((id) => this.objects.get(`system.adapter.${id}`)));
    const instance = sayits.find((_, index) => objects[index]?.native?.webInstance);
    if (!instance) return [];
    return this.instancesOf(caller, 'sonos').map((id) =>
      this.speakers(view, id, 'sonos', SONOS_SPEECH, (state) => ({
        adapter: 'sayit',
        instance,
        address: parentId(state),
      })),
    );
  }

  private speakers(
    view: HomeView,
    id: string,
    words: string,
    speech: RegExp,
    wayTo: (stateId: string) => Omit<Delivery, 'name'>,
  ): Channel {
    const states = this.catalog.below(id).filter((state) => speech.test(state.id) && view.sees(state.id));
    const recipients = states.map((state): Recipient => {
      const holder = this.catalog.get(speech.exec(state.id)![0]) ?? state;
      const device = view.devices.find(({ main }) => isWithin(main.id, holder.id));
      const name = device ? view.nameOf(device) : nameOf(holder, view.language);
      const rooms = device?.rooms.map((room) => view.rooms.textOf(room)) ?? [];
      const nameText = [nameTextOf(name, holder.id), holder.nameText, device?.nameText, ...rooms].join('');
      return { ...wayTo(state.id), name, nameText, isDefault: states.length === 1 };
    });
    return { id, words: wordList(words), isSpoken: true, recipients };
  }
}
