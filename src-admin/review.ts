import type { JsonRecord } from '../src/common/json.js';
import { type Fault, hostedNative, isBlank, readSettings } from '../src/settings/load-settings.js';
import { RANGES } from '../src/settings/setting-fields.js';
import type { SettingName, Settings } from '../src/settings/settings.js';
import { type Props, say } from './admin.js';
import { certificateFaults } from './certificates.js';
import { type Installation, useInstallation } from './installation.js';

/** A sentence beside a field. An error is what the server would refuse, and turns Save off. */
export interface Remark {
  setting: SettingName;
  severity: 'error' | 'warning';
  text: string;
}

type Instance = Installation['instances'][number];

const WORDED = new Set<SettingName>(['bind', 'publicUrl', 'redisUrl', 'ssoIssuer']);
const ALL_ADDRESSES = new Set<unknown>(['0.0.0.0', '::']);

const error = (setting: SettingName, text: string): Remark => ({ setting, severity: 'error', text });
const warning = (setting: SettingName, text: string): Remark => ({ setting, severity: 'warning', text });

function worded({ setting, cause }: Fault): Remark {
  const range = RANGES.get(setting);
  if (range) return error(setting, say('fault_range', { min: range[0], max: range[1] }));
  return error(setting, say(`fault_${cause === 'invalid' && WORDED.has(setting) ? setting : cause}`));
}

function* userFaults({ defaultUser }: Settings, { users }: Installation): Generator<Remark> {
  if (!users.includes(defaultUser)) yield error('defaultUser', say('fault_user', { name: defaultUser }));
}

function* standaloneRemarks(settings: Settings, installation: Installation, ownId: string): Generator<Remark> {
  const { instances, certificates } = installation;
  const ownHost = instances.find(({ id }) => id === ownId)?.host;
  const rival = instances.find(
    ({ id, host, enabled, native: { bind, port, webInstance } }) =>
      id !== ownId &&
      host === ownHost &&
      enabled &&
      !webInstance &&
      Number(port) === settings.port &&
      (bind === settings.bind || ALL_ADDRESSES.has(bind) || (bind && ALL_ADDRESSES.has(settings.bind))),
  );
  if (rival) yield error('port', say('fault_portTaken', { name: rival.id }));
  if (settings.secure && certificates)
    for (const [setting, cause] of certificateFaults(settings, certificates))
      yield error(setting, say(`fault_${cause}`));
  yield* userFaults(settings, installation);
}

function* hostedRemarks(data: JsonRecord, web: Instance, installation: Installation): Generator<Remark> {
  const { settings, faults } = readSettings(hostedNative(data, web.native));
  const hasOwnUrl = !isBlank(web.native.publicUrl);
  for (const fault of faults) {
    const { setting, text } = worded(fault);
    const isWebs = ['port', 'bind'].includes(setting) || (setting === 'publicUrl' && hasOwnUrl);
    yield isWebs ? error('webInstance', `${web.id}, ${say(setting)}: ${text}`) : error(setting, text);
  }
  yield* userFaults(settings, installation);
  if (!settings.auth) yield warning('webInstance', say('note_openWeb', { name: web.id }));
  if (hasOwnUrl) yield warning('publicUrl', say('note_urlOfWeb', { name: web.id, url: settings.publicUrl }));
}

/** Switches that are on, but do not do what their label says. */
function* idleSwitches({ webInstance, auth, oauth, guarding, guarded }: Settings): Generator<Remark> {
  if (webInstance && (auth || oauth)) yield warning('oauth', say('note_signInOfWeb'));
  else if (oauth && !auth) yield warning('oauth', say('note_oauthAlone'));
  if (!guarding && guarded.length > 0) yield warning('guarding', say('note_notGuarding'));
}

function* review(data: JsonRecord, installation: Installation | null | undefined, ownId: string): Generator<Remark> {
  const { settings, faults } = readSettings(data);
  const { webInstance } = settings;
  yield* idleSwitches(settings);
  if (!webInstance) {
    yield* faults.map(worded);
    if (installation) yield* standaloneRemarks(settings, installation, ownId);
    return;
  }
  const webs = installation?.instances.filter(({ id }) =>
    webInstance === '*' ? id.startsWith('web.') : id === webInstance,
  );
  if (installation) for (const web of webs ?? []) yield* hostedRemarks(data, web, installation);
  if (webs?.length === 0) yield warning('webInstance', say('note_noWeb'));
  if (!webs?.length) yield* readSettings(hostedNative(data, {})).faults.map(worded);
}

/** All there is to say of the settings as they stand on the page, on whichever tab. */
export function useRemarks({ data, socket, instance }: Props): Remark[] {
  const remarks = [...review(data, useInstallation(socket), `mcp.${instance}`)];
  return [...new Map(remarks.map((remark) => [`${remark.setting} ${remark.text}`, remark])).values()];
}

/** Whether the server would refuse this one line of a list. */
export function isRefused(setting: SettingName, row: unknown): boolean {
  return readSettings({ [setting]: [row] }).faults.length > 0;
}
