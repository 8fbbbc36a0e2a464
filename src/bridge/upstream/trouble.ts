import { isRecord, jsonOrUndefined, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { abbreviate, oneLine } from '../../common/text.js';
import { type Key, wording } from '../../i18n/wording.js';
import { ON_THE_PAGE, Problem } from '../problem.js';

/** By Node's error code: what happened, and what to do. */
const BY_CODE: [RegExp, Key, Key][] = [
  [/^ECONNREFUSED$/, 'bridge.why.refused', 'bridge.do.start'],
  [/^(?:ENOTFOUND|EAI_\w+)$/, 'bridge.why.unknownHost', 'bridge.do.checkHost'],
  [/^E(?:HOSTUNREACH|NETUNREACH|HOSTDOWN|NETDOWN|ADDRNOTAVAIL)$/, 'bridge.why.noRoute', 'bridge.do.checkNetwork'],
  [/^ETIMEDOUT$/, 'bridge.why.silent', 'bridge.do.checkNetwork'],
  [/^(?:EACCES|EPERM)$/, 'bridge.why.blocked', 'bridge.do.allow'],
  [/^(?:ECONNRESET|EPIPE)$/, 'bridge.why.hungUp', 'bridge.do.checkScheme'],
  [/^ERR_SSL_(?:WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/, 'bridge.why.notEncrypted', 'bridge.do.useHttp'],
  [/^(?:ERR_SSL_|ERR_TLS_|EPROTO$)/, 'bridge.why.noEncryption', 'bridge.do.checkEncryption'],
];
const BY_CERTIFICATE_FAULT: Record<string, Key> = {
  CERT_HAS_EXPIRED: 'bridge.why.certificateOutOfDate',
  CERT_NOT_YET_VALID: 'bridge.why.certificateOutOfDate',
  ERR_TLS_CERT_ALTNAME_INVALID: 'bridge.why.certificateOfOtherHost',
};
const BY_STATUS: Record<number, Key> = {
  401: 'bridge.do.renewToken',
  403: 'bridge.do.checkRights',
  404: 'bridge.do.switchOn',
  405: 'bridge.do.checkAddress',
  429: 'bridge.do.wait',
  502: 'bridge.do.startBehindProxy',
  503: 'bridge.do.waitForStart',
  504: 'bridge.do.startBehindProxy',
  511: 'bridge.do.useVpn',
};

interface Facts {
  /** False only where the controller certainly did not act on the request. */
  mayHaveRun: boolean;
  status?: number;
  /** Of a certificate that was refused. */
  fingerprint?: string;
}

/** Why a controller gave no answer. */
export class Trouble extends Problem {
  constructor(
    explanation: Problem['explanation'],
    readonly facts: Facts,
  ) {
    super(facts.status === 401 || facts.status === 403 ? 'forbidden' : 'unavailable', explanation);
  }
}

export function unreachable({ host, hostname }: URL, code: string = ''): Trouble {
  const [, why = 'bridge.why.unreachable', remedy = 'bridge.do.checkNetwork'] =
    BY_CODE.find(([pattern]) => pattern.test(code)) ?? [];
  const values = { host, hostname, seconds: LIMITS.controllerConnectMs / 1000 };
  return new Trouble({ why: wording(why, values), remedy: wording(remedy) }, { mayHaveRun: false });
}

export function unanswered(remedy: Key = 'bridge.do.checkRuns'): Trouble {
  return new Trouble({ why: wording('bridge.why.noMcpAnswer'), remedy: wording(remedy) }, { mayHaveRun: true });
}

/** `fault` is what TLS has against the certificate, where no other is pinned. */
export function untrusted(fingerprint: string, fault?: string): Trouble {
  const why = fault ? (BY_CERTIFICATE_FAULT[fault] ?? 'bridge.why.certificateUnknown') : 'bridge.why.notPinned';
  return new Trouble(
    { why: wording(why), remedy: wording('bridge.do.compare'), where: ON_THE_PAGE },
    { mayHaveRun: false, fingerprint },
  );
}

export function refused(status: number, body: string): Trouble {
  const json = jsonOrUndefined(body);
  const said = isRecord(json) ? textOf(isRecord(json.error) ? json.error.message : json.error_description) : '';
  const otherwise = status < 400 ? 'bridge.do.enterFinalAddress' : 'bridge.do.checkRuns';
  // A proxy's 502 or 504 says nothing about what happened behind it, and 303 is how some servers say "done".
  const mayHaveRun = (status >= 500 && status !== 511) || status === 303;
  const explanation = {
    why: wording('bridge.why.answered', { status }),
    remedy: wording(BY_STATUS[status] ?? otherwise),
    quoted: oneLine(abbreviate(said.replace(/\.$/, ''), 300)),
    where: status === 401 || status < 400 ? ON_THE_PAGE : undefined,
  };
  return new Trouble(explanation, { mayHaveRun, status });
}
