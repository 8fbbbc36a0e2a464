import type { JsonRecord } from '../src/common/json.js';
import { loader } from './use-loaded.js';

/** What the server's start depends on besides its settings. */
export interface Installation {
  users: string[];
  /** Missing where this user may not read them. */
  certificates?: JsonRecord;
  instances: { id: string; host: unknown; enabled: boolean; native: JsonRecord }[];
}

export const useInstallation = loader(async (socket): Promise<Installation> => {
  const [users, instances, store] = await Promise.all([
    socket.getObjectViewSystem('user', 'system.user.', 'system.user.\u9999'),
    socket.getObjectViewSystem('instance', 'system.adapter.', 'system.adapter.\u9999'),
    socket.getObject('system.certificates').catch(() => undefined),
  ]);
  return {
    users: Object.values(users).map(({ _id }) => _id),
    certificates: store?.native?.certificates as JsonRecord | undefined,
    instances: (Object.values(instances) as ioBroker.InstanceObject[]).map(({ _id, common, native }) => ({
      id: _id.replace('system.adapter.', ''),
      host: common?.host,
      enabled: Boolean(common?.enabled),
      native: native ?? {},
    })),
  };
});
