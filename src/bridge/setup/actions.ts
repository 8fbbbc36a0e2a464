import { LATEST_PROTOCOL_VERSION } from '@modelcontextprotocol/sdk/types.js';
import type { Failure } from '../../common/failure.js';
import { isRecord, textOf } from '../../common/json.js';
import { PACKAGE } from '../../common/package-info.js';
import type { Say } from '../../i18n/wording.js';
import type { Controller } from '../config/controller.js';
import type { Switchboard } from '../switchboard.js';
import { Session } from '../upstream/session.js';
import { Trouble } from '../upstream/trouble.js';
import type { Notice } from './page.js';

const HELLO = {
  protocolVersion: LATEST_PROTOCOL_VERSION,
  capabilities: {},
  clientInfo: { name: 'iobroker-mcp-bridge', version: PACKAGE.version },
};
const EXPLAINED = ['already_exists', 'conflict', 'invalid_argument', 'invalid_value', 'not_found'] as const;

export function noticeOf(failure: Failure, say: Say, id?: string): Notice {
  const english = `${failure.message} ${failure.hint}`;
  if (failure instanceof Trouble)
    return {
      tone: 'bad',
      id,
      text: failure.worded(say),
      fingerprint: failure.facts.fingerprint,
    };
  const code = EXPLAINED.find((known) => known === failure.code);
  return { tone: 'bad', id, text: say(code ? `bridge.failure.${code}` : 'bridge.failure', { english }) };
}

async function test(controller: Controller, say: Say): Promise<Notice> {
  const session = new Session(controller);
  try {
    await session.open(HELLO);
    const { serverInfo } = session.greeting;
    const server = isRecord(serverInfo) ? `${textOf(serverInfo.name)} ${textOf(serverInfo.version)}` : 'MCP';
    return { tone: 'good', id: controller.id, text: say('bridge.connectedToServer', { server }) };
  } catch (error) {
    if (error instanceof Trouble) return noticeOf(error, say, controller.id);
    throw error;
  } finally {
    void session.close();
  }
}

/** Does what a form asks, and then tests the controller that it was about. */
export async function act(board: Switchboard, field: (name: string) => string, say: Say): Promise<Notice> {
  const { controllers } = board;
  const [action, name, url] = [field('action'), field('name'), field('url')];
  const token = field('token').trim() || (field('anonymous') ? '' : undefined);
  let id = field('id');
  await board.change(async () => {
    if (action === 'add') ({ id } = await controllers.add({ name, url, token }));
    if (action === 'edit') await controllers.edit(id, { name, url, token });
    if (action === 'select') await controllers.select(id);
    if (action === 'pin') await controllers.pin(id, field('origin'), field('fingerprint'));
    if (action === 'unpin') await controllers.unpin(id);
    if (action === 'remove') await controllers.remove(id);
  });
  return action === 'remove' ? { tone: 'good', text: say('bridge.removed') } : test(controllers.byId(id), say);
}
