import { createApplication } from './application.js';
import { Catalog } from './catalog/catalog.js';
import { loadCertificates } from './http/certificates.js';
import { exposureWarning } from './http/network-check.js';
import { listen, ownUrl } from './http/web-server.js';
import type { IoBrokerHost } from './iobroker/host.js';
import { Log } from './iobroker/log.js';
import { ObjectsDb } from './iobroker/objects-db.js';
import type { Settings } from './settings/settings.js';

/** Serves on the instance's own port, and returns how to stop. */
export async function startStandalone(
  host: IoBrokerHost,
  settings: Settings,
  onLoaded?: () => void,
): Promise<() => Promise<void>> {
  const { nest, handler, close } = await createApplication(host, settings);
  void nest.get(Catalog).loaded.then(onLoaded);
  try {
    const certificates = settings.secure ? await loadCertificates(settings, nest.get(ObjectsDb)) : undefined;
    const server = await listen(handler, settings, certificates);
    nest.get(Log).write('info', `Serving MCP at ${ownUrl(settings)}/mcp`);
    const warning = exposureWarning(settings);
    if (warning) nest.get(Log).write('warn', warning);
    return async () => {
      await close();
      server.close();
      server.closeAllConnections();
    };
  } catch (error) {
    await nest.close();
    throw error;
  }
}
