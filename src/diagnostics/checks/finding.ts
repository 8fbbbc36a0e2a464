import type { JsonRecord } from '../../common/json.js';

export const SEVERITIES = ['error', 'warning', 'info'] as const;

export type Call = [tool: string, args?: JsonRecord];

export interface Finding {
  severity: (typeof SEVERITIES)[number];
  kind: string;
  subject: string;
  message: string;
  /** What to do about it, in words. */
  advice: string;
  /** Best first. One that would lose something is only previewed. */
  calls: Call[];
}

export interface FindingView extends Omit<Finding, 'calls'> {
  /** A tool's name, a space, and its arguments as JSON. */
  nextStep: string;
}

/** With the best call that this client may make. Checking again is open to all who have come this far. */
export function present({ calls, ...finding }: Finding, offers: (tool: string) => boolean): FindingView {
  const [tool, args = {}] = calls.find(([name]) => offers(name)) ?? ['check_system'];
  return { ...finding, nextStep: `${tool} ${JSON.stringify(args)}` };
}
