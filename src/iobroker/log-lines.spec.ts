import { expect, it } from 'vitest';
import { isFromSource, parseLogLines } from './log-lines.js';

it('reads coloured lines in local time, and joins a stack trace to its entry', () => {
  const lines = [
    'the rest of a line that was cut',
    '2026-07-01 12:00:00.250  - \u001b[31merror\u001b[39m: hue.0 (412) Error: gone\r',
    '    at poll (main.js:1:1)',
    '',
    '2026-12-01 12:00:00.000  - info: host.pi instance started (12)',
    '2026-12-01 12:00:01.000  - warn: mcp.0 (COMPACT) slow',
    4711,
  ];
  expect(parseLogLines(lines, 'pi').map(({ ts, level, source, message }) => [ts, level, source, message])).toEqual([
    [Date.parse('2026-07-01T10:00:00.250Z'), 'error', 'hue.0', 'Error: gone\n    at poll (main.js:1:1)'],
    [Date.parse('2026-12-01T11:00:00Z'), 'info', 'host.pi', 'instance started (12)'],
    [Date.parse('2026-12-01T11:00:01Z'), 'warn', 'mcp.0', 'slow'],
  ]);
});

it.each([
  ['hue.1', ' Hue ', true],
  ['hue.1', 'system.adapter.hue.1', true],
  ['hue.1', 'ALL', true],
  ['host.pi', 'system.host.pi', true],
  ['hue.10', 'hue.1', false],
  ['hue-extended.0', 'hue', false],
])('%s is from %j: %j', (source, wanted, expected) => expect(isFromSource(source, wanted)).toBe(expected));
