import { filter, merge, type Subscription, timer } from 'rxjs';
import { writing } from './database-call.js';
import type { IoBrokerHost } from './host.js';

const RENEW_SECONDS = 20;

/** Inside web, does for our instance what its own process otherwise does. */
export class HostedInstance {
  private readonly connectionId: string;
  private reporting?: Subscription;

  constructor(
    private readonly host: IoBrokerHost,
    private readonly object: ioBroker.InstanceObject,
  ) {
    this.connectionId = `${host.namespace}.info.connection`;
  }

  async prepare(): Promise<void> {
    const { adapter, namespace } = this.host;
    for (const { _id, ...object } of this.object.instanceObjects ?? [])
      await writing(adapter.setForeignObjectNotExistsAsync(`${namespace}.${_id}`, object as ioBroker.SettableObject));
  }

  /** The controller clears the state when our idle process ends, and nobody does when web dies. So it is a lease. */
  reportServing(): void {
    const { adapter, stateChanges } = this.host;
    const cleared = stateChanges.pipe(filter(({ id, state }) => id === this.connectionId && state?.val !== true));
    const lease = { val: true, ack: true, expire: RENEW_SECONDS * 3 };
    adapter.subscribeForeignStatesAsync(this.connectionId).catch(() => {});
    this.reporting = merge(timer(0, RENEW_SECONDS * 1000), cleared).subscribe(
      () => void adapter.setForeignStateAsync(this.connectionId, { ...lease }).catch(() => {}),
    );
  }

  async reportStopped(): Promise<void> {
    this.reporting?.unsubscribe();
    await writing(this.host.adapter.setForeignStateAsync(this.connectionId, { val: false, ack: true }));
  }
}
