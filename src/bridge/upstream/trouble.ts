import { Failure } from '../../common/failure.js';
import { isRecord, jsonOrUndefined, textOf } from '../../common/json.js';
import { abbreviate, oneLine } from '../../common/text.js';

/** English, then German. Results take the first; the setup page takes the reader's. */
type Wording = [string, string];

const BY_STATUS: Record<number, Wording> = {
  401: [
    'The token is missing, wrong, expired or revoked. Enter a new one on the setup page.',
    'Das Token fehlt, ist falsch, abgelaufen oder widerrufen. Trage ein neues ein.',
  ],
  403: [
    'The token lacks the right, or the controller does not allow this host name.',
    'Dem Token fehlt das Recht, oder der Controller erlaubt diesen Hostnamen nicht.',
  ],
  404: [
    'MCP is switched off on the controller, or the address is wrong.',
    'MCP ist auf dem Controller ausgeschaltet, oder die Adresse ist falsch.',
  ],
  511: [
    'The controller accepts only callers from its local network. Use a VPN, or allow access from outside.',
    'Der Controller nimmt nur Anfragen aus seinem lokalen Netz an. Nutze ein VPN oder erlaube den Zugriff von außen.',
  ],
};
const REDIRECTED: Wording = [
  'The address redirects, and the token is not sent on. Enter the final address on the setup page.',
  'Die Adresse leitet weiter, und das Token folgt nicht. Trage die endgültige Adresse ein.',
];
const CHECK: Wording = [
  'Check that the controller runs, and its address.',
  'Prüfe, ob der Controller läuft, und seine Adresse.',
];

interface Facts {
  /** False only where the controller certainly did not act on the request. */
  mayHaveRun: boolean;
  status?: number;
  /** Of a certificate that was refused. */
  fingerprint?: string;
}

/** Why a controller gave no answer. */
export class Trouble extends Failure {
  readonly german: string;

  constructor(
    cause: Wording,
    remedy: Wording,
    readonly facts: Facts,
  ) {
    super(facts.status === 401 || facts.status === 403 ? 'forbidden' : 'unavailable', cause[0], remedy[0]);
    this.german = `${cause[1]} ${remedy[1]}`;
  }

  get needsPerson(): boolean {
    return this.code === 'forbidden' || this.facts.fingerprint !== undefined;
  }
}

export function unreachable(reason: string = 'no answer'): Trouble {
  const cause: Wording = [
    `The controller cannot be reached (${reason}).`,
    `Der Controller ist nicht erreichbar (${reason}).`,
  ];
  return new Trouble(cause, CHECK, { mayHaveRun: false });
}

export function unanswered(): Trouble {
  const cause: Wording = ['The controller gave no MCP answer.', 'Der Controller gab keine MCP-Antwort.'];
  return new Trouble(cause, CHECK, { mayHaveRun: true });
}

export function untrusted(fingerprint: string, wasPinned: boolean): Trouble {
  const cause: Wording = wasPinned
    ? ['The certificate is not the pinned one.', 'Das Zertifikat ist nicht das festgelegte.']
    : ['The certificate is not trusted.', 'Das Zertifikat ist nicht vertrauenswürdig.'];
  const remedy: Wording = [
    'Nothing was sent. Compare its fingerprint on the setup page.',
    'Es wurde nichts gesendet. Vergleiche den Fingerabdruck.',
  ];
  return new Trouble(cause, remedy, { mayHaveRun: false, fingerprint });
}

export function refused(status: number, body: string): Trouble {
  const json = jsonOrUndefined(body);
  const said = isRecord(json) && textOf(isRecord(json.error) ? json.error.message : json.error_description);
  const detail = `${status}${said ? `: ${oneLine(abbreviate(said.replace(/\.$/, ''), 300))}` : ''}.`;
  const remedy = BY_STATUS[status] ?? (status < 400 ? REDIRECTED : CHECK);
  // A proxy's 502 or 504 says nothing about what happened behind it, and 303 is how some servers say "done".
  const mayHaveRun = (status >= 500 && status !== 511) || status === 303;
  const cause: Wording = [`The controller answered ${detail}`, `Der Controller antwortete ${detail}`];
  return new Trouble(cause, remedy, { mayHaveRun, status });
}
