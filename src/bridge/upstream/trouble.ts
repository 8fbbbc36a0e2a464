import { Failure } from '../../common/failure.js';
import { isRecord, jsonOrUndefined, textOf } from '../../common/json.js';
import { abbreviate, oneLine } from '../../common/text.js';
import { type Wording, wording } from '../../i18n/wording.js';

const BY_STATUS: Record<number, Wording> = {
  401: wording('bridge.tokenMissing'),
  403: wording('bridge.tokenLacksRight'),
  404: wording('bridge.mcpSwitchedOffController'),
  511: wording('bridge.localOnly'),
};
const REDIRECTED = wording('bridge.theAddressRedirects');
const CHECK = wording('bridge.checkControllerRuns');

interface Facts {
  /** False only where the controller certainly did not act on the request. */
  mayHaveRun: boolean;
  status?: number;
  /** Of a certificate that was refused. */
  fingerprint?: string;
}

/** Why a controller gave no answer. */
export class Trouble extends Failure {
  constructor(
    readonly why: Wording,
    readonly remedy: Wording,
    readonly facts: Facts,
  ) {
    super(facts.status === 401 || facts.status === 403 ? 'forbidden' : 'unavailable', why.en, remedy.en);
  }

  get needsPerson(): boolean {
    return this.code === 'forbidden' || this.facts.fingerprint !== undefined;
  }
}

export function unreachable(reason: string = 'no answer'): Trouble {
  const cause = wording('bridge.unreachable', { reason });
  return new Trouble(cause, CHECK, { mayHaveRun: false });
}

export function unanswered(): Trouble {
  const cause = wording('bridge.noMcpAnswer');
  return new Trouble(cause, CHECK, { mayHaveRun: true });
}

export function untrusted(fingerprint: string, wasPinned: boolean): Trouble {
  const cause = wasPinned ? wording('bridge.certificateNotPinnedOne') : wording('bridge.certificateNotTrusted');
  const remedy = wording('bridge.nothingWasSent');
  return new Trouble(cause, remedy, { mayHaveRun: false, fingerprint });
}

export function refused(status: number, body: string): Trouble {
  const json = jsonOrUndefined(body);
  const said = isRecord(json) && textOf(isRecord(json.error) ? json.error.message : json.error_description);
  const detail = `${status}${said ? `: ${oneLine(abbreviate(said.replace(/\.$/, ''), 300))}` : ''}.`;
  const remedy = BY_STATUS[status] ?? (status < 400 ? REDIRECTED : CHECK);
  // A proxy's 502 or 504 says nothing about what happened behind it, and 303 is how some servers say "done".
  const mayHaveRun = (status >= 500 && status !== 511) || status === 303;
  const cause = wording('bridge.answered', { detail });
  return new Trouble(cause, remedy, { mayHaveRun, status });
}
