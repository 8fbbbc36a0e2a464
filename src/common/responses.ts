import type { ServerResponse } from 'node:http';

/** Whether its `close` event may have passed. Inside web it can be an HTTP/2 response, where only the stream tells. */
export function isGone(response: ServerResponse & { stream?: { destroyed: boolean } }): boolean {
  return response.stream?.destroyed ?? response.destroyed;
}
