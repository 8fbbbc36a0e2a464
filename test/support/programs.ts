import type { Program, Source, Test, Watch } from '../../src/rule-engine/program.js';

export const sourceOf = (id: string): Source => ({ name: id, inputs: [{ read: id }] });

export const watchOf = (id: string, test: Test): Watch => ({
  source: sourceOf(id),
  test,
  origin: { device: id, name: id },
});

export function programWith(parts: Partial<Program>): Program {
  return {
    triggers: [],
    conditions: [],
    actions: [],
    language: 'en',
    needs: [],
    groups: [],
    limits: { runsPerMinute: 60, messagesPerHour: 120, runsKept: 1000, lateMs: 300_000, startMs: 0 },
    generation: 1,
    edition: 'first',
    ...parts,
  };
}
