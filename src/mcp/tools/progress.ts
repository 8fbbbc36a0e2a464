interface ProgressNotification {
  method: 'notifications/progress';
  params: { progressToken: string | number; progress: number; message: string };
}

/** Both eras send progress on the response to the call. A client that has gone misses nothing that it needs. */
export function progressFor(
  progressToken: string | number | undefined,
  send: (notification: ProgressNotification) => Promise<void>,
): (message: string) => void {
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    send({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } }).catch(
      () => {},
    );
  };
}
