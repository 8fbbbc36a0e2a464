import type { Caller } from '../access/caller.js';
import type { Toolset } from '../settings/settings.js';

/** A caller, with what they narrowed the server to in its URL. */
export interface McpClient {
  caller: Caller;
  toolsets?: Toolset[];
  /** Where this client's person finds our pages. */
  pagesUrl: string;
}
