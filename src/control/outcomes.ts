import type { Confirmation } from '../journal/action-record.js';

export type Outcome = Confirmation | 'failed' | 'planned';

export interface OutcomeSummary {
  /** Every device reported the new value. */
  allConfirmed: boolean;
  summary: string;
}

const MEANINGS: Record<Outcome, string> = {
  confirmed: 'confirmed',
  unconfirmed: 'sent but not confirmed (yet)',
  offline: 'offline, so probably unchanged',
  failed: 'failed',
  planned: 'planned, with nothing written',
};

export function outcomeOf(confirmed: boolean, isOffline: boolean): Confirmation {
  return confirmed ? 'confirmed' : isOffline ? 'offline' : 'unconfirmed';
}

export function summarizeOutcomes(reports: { status: Outcome }[]): OutcomeSummary {
  const counts = [...Map.groupBy(reports, ({ status }) => status)].map(
    ([status, group]) => `${group.length} ${MEANINGS[status]}`,
  );
  return { allConfirmed: reports.every(({ status }) => status === 'confirmed'), summary: counts.join('; ') };
}
