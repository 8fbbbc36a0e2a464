import { LATEST_PROTOCOL_VERSION } from '@modelcontextprotocol/sdk/types.js';
import { attempt } from '../../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../../common/json.js';
import { PACKAGE } from '../../common/package-info.js';
import type { Key, Say } from '../../i18n/wording.js';
import { type Outcome, Refused } from '../../pages/kit/outcome.js';
import { type Controller, originOf, present, readName, readToken, readUrl } from '../config/controller.js';
import { Problem } from '../problem.js';
import type { Switchboard } from '../switchboard.js';
import { Session } from '../upstream/session.js';
import { Trouble } from '../upstream/trouble.js';
import { ADD_FORM, cardOf, editFormOf } from './page.js';

const HELLO = {
  protocolVersion: LATEST_PROTOCOL_VERSION,
  capabilities: {},
  clientInfo: { name: 'iobroker-mcp-bridge', version: PACKAGE.version },
};

/** What the page's forms do. Each but `add` names a controller and the state it wants, so a repeat changes nothing. */
export class Actions {
  private readonly id: string;

  constructor(
    private readonly board: Switchboard,
    private readonly form: JsonRecord,
    private readonly say: Say,
  ) {
    this.id = textOf(form.id);
  }

  async run(): Promise<Outcome> {
    try {
      return await this.dispatch();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return this.failed(error);
    }
  }

  private dispatch(): Promise<Outcome> {
    const { controllers } = this.board;
    const { action, origin, fingerprint } = this.form;
    const { id } = this;
    switch (action) {
      case 'add':
        return this.add();
      case 'edit':
        return this.changeAndTest('bridge.done.saved', () => controllers.edit(id, this.edits()));
      case 'select':
        return this.changeAndTest('bridge.done.selected', () => controllers.select(id));
      case 'pin':
        return this.changeAndTest('bridge.done.pinned', () => controllers.pin(id, textOf(origin), textOf(fingerprint)));
      case 'unpin':
        return this.forget('bridge.done.unpinned', () => controllers.unpin(id, textOf(fingerprint)));
      case 'deleteToken':
        return this.forget('bridge.done.tokenDeleted', () => controllers.deleteToken(id));
      case 'remove':
        return this.forget('bridge.done.removed', () => controllers.remove(id));
      default:
        return this.test(controllers.byId(id));
    }
  }

  private entries(): { name: string; url: string; token?: string } {
    const [name, url, token] = [textOf(this.form.name), textOf(this.form.url), textOf(this.form.token)];
    const readings = [attempt(() => readName(name)), attempt(() => readUrl(url)), attempt(() => readToken(token))];
    const problems = readings.filter((reading) => reading instanceof Problem);
    if (problems.length > 0) throw this.refusal(problems);
    return { name, url, token: token.trim() || undefined };
  }

  private edits(): ReturnType<Actions['entries']> {
    const { name, url, token } = this.entries();
    const stored = present(this.board.controllers.byId(this.id));
    const { shownName, shownUrl } = this.form;
    return { name: name === shownName ? stored.name : name, url: url === shownUrl ? stored.url : url, token };
  }

  private async add(): Promise<Outcome> {
    const added = await this.board.change(() => this.board.controllers.add(this.entries()));
    return this.test(added, 'bridge.done.added');
  }

  private async changeAndTest(done: Key, change: () => Promise<void>): Promise<Outcome> {
    await this.board.change(change);
    return this.test(this.board.controllers.byId(this.id), done);
  }

  private async forget(done: Key, change: () => Promise<void>): Promise<Outcome> {
    const controller = this.board.controllers.all().find(({ id }) => id === this.id);
    if (!controller) return { tone: 'good', text: this.say('bridge.why.removed') };
    await this.board.change(change);
    return { tone: 'good', at: cardOf(this.id), text: this.say(done, { name: present(controller).name }) };
  }

  private async test(controller: Controller, done?: Key): Promise<Outcome> {
    const at = cardOf(controller.id);
    const report = (text: string): string => (done ? `${this.say(done)} ${text}` : text);
    const session = new Session(controller);
    try {
      await session.open(HELLO);
      this.board.reconnect();
      const { name, version } = isRecord(session.greeting.serverInfo) ? session.greeting.serverInfo : {};
      const server = `${textOf(name)} ${textOf(version)}`.trim() || 'MCP';
      return { tone: 'good', at, text: report(this.say('bridge.connectedToServer', { server })) };
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      const [text, { fingerprint }] = [error.worded(this.say), error.facts];
      if (!fingerprint) return { tone: 'bad', at, text: report(text) };
      // The question outlasts a reload, by when "Selected" may be untrue.
      return { tone: 'warn', at, text, stays: true, details: { fingerprint, origin: originOf(controller.url) } };
    } finally {
      void session.close();
    }
  }

  private failed(problem: Problem): Outcome {
    const { action, name, url, token } = this.form;
    const text = problem.worded(this.say);
    if (action !== 'add' && action !== 'edit') return { tone: 'bad', at: cardOf(this.id), text };
    // Its own form is gone, and the one that adds takes over what was typed.
    if (problem.code === 'not_found') return { tone: 'bad', at: ADD_FORM, text, typed: { name, url, token } };
    throw problem.explanation.field ? this.refusal([problem]) : new Refused(text);
  }

  private refusal(problems: Problem[]): Refused {
    const byField = problems.map((problem) => [problem.explanation.field, problem.worded(this.say)]);
    return new Refused(this.say('form.refused'), Object.fromEntries(byField) as Record<string, string>);
  }
}

/** Where a form is shown again if it is refused. */
export function placeOf({ action, id }: JsonRecord): string {
  return action === 'add' ? ADD_FORM : editFormOf(textOf(id));
}
