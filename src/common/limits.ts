/** Every limit that users can meet. `docs/limits.md` explains them. */
export const LIMITS = {
  requestBytes: 4 * 1024 * 1024,
  requestDepth: 256,
  argumentDepth: 64,
  textArgumentCharacters: 1000,
  resultCharacters: 50_000,
  idsPerRead: 5000,
  statesPerWrite: 500,
  objectsPerDelete: 5000,
  filesPerChange: 1000,
  fileChunkBytes: 512 * 1024,
  logLinesSearched: 10_000,
  logMessageCharacters: 10_000,
  databaseCallMs: 10_000,
  // ioBroker Remote gives up on an answer after 60 s.
  toolCallMs: 55_000,
  sessions: 1000,
  sessionIdleMs: 30 * 60_000,
  listenStreams: 1000,
  subscriptionsPerClient: 1000,
  stalledReaderMs: 5000,
} as const;
