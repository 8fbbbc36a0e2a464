/** The way to the client while one of its calls is under way. */
export interface CallChannel {
  /** A client counts its timeout from when it sent the call, which was before any question to the person. */
  answerBy: number;
  /** Does nothing for a client that has not asked for progress. */
  report(message: string): void;
  /** Whether this client may call that tool. */
  offers(tool: string): boolean;
}
