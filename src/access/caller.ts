/** Who is asking. Every service takes it first. */
export interface Caller {
  /** An ioBroker user id, such as `system.user.admin`. */
  readonly user: string;
}
