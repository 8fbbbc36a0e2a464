import { Injectable } from '@nestjs/common';
import { ownerOnly } from '../common/failure.js';
import { isRecord, jsonOrUndefined, type JsonRecord, textOf } from '../common/json.js';
import { quote } from '../common/text.js';
import { StatesDb } from '../iobroker/states-db.js';
import { Settings, splitRecipient } from '../settings/settings.js';
import type { Effect } from './effect.js';

const SENDS_JSON = /^(telegram\.\d+)\.communicate\.response(?:Silent)?Json$/;

function chatsIn(json: string): string[] {
  const sent = jsonOrUndefined(json);
  const named = isRecord(sent) ? [sent.chatId, sent.chat_id] : [];
  return named.flatMap((chat) => (!chat ? [] : typeof chat === 'string' ? chat : JSON.stringify(chat)));
}

/** Those who have signed in to the bot, by their chat's id. */
export async function usersOf(states: StatesDb, instance: string): Promise<JsonRecord> {
  const id = `${instance}.communicate.users`;
  const users = jsonOrUndefined(textOf((await states.getMany([id])).get(id)?.val));
  return isRecord(users) ? users : {};
}

/** telegram has states that send to whichever chat their value names. They reach no more than `send_message` does. */
@Injectable()
export class TelegramChats {
  constructor(
    private readonly states: StatesDb,
    private readonly settings: Settings,
  ) {}

  async check(effects: Effect[]): Promise<void> {
    for (const effect of effects) {
      if (effect.kind !== 'write' || effect.degree === 'named' || effect.degree === 'restored') continue;
      const { state, value, through } = effect;
      const instance = SENDS_JSON.exec(state.id)?.[1];
      if (!instance) continue;
      if (value === undefined && through && !through.alias)
        throw ownerOnly(`A value that is copied into ${state.id} could name any chat.`);
      const known = await this.knownTo(instance);
      const stranger = chatsIn(textOf(value)).find((chat) => !known.includes(chat));
      if (stranger) throw ownerOnly(`The chat ${quote(stranger)} is no user of telegram, nor in messageRecipients.`);
    }
  }

  private async knownTo(instance: string): Promise<string[]> {
    const listed = this.settings.messageRecipients.map((text) => splitRecipient(text).address);
    return [...listed, ...Object.keys(await usersOf(this.states, instance))];
  }
}
