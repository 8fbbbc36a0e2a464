import { execFile } from 'node:child_process';

export interface IcmpResult {
  reachable: boolean;
  sent?: number;
  received?: number;
  avg_ms?: number;
  /** The probe could not be made, so `reachable` says nothing about the host. */
  unavailable?: true;
  error?: string;
}

// The whole run must end well inside a tool call's deadline.
const LONGEST_RUN_MS = 30_000;

function argumentsFor(address: string, count: number, timeoutMs: number): string[] {
  if (process.platform === 'win32') return ['-n', String(count), '-w', String(timeoutMs), address];
  const wait = process.platform === 'linux' ? Math.ceil(timeoutMs / 1000) : timeoutMs;
  return ['-n', '-c', String(count), '-W', String(wait), address];
}

/** Counts replies, because the summary's wording depends on system and language and a reply's does not. */
export function readPingOutput(output: string, sent: number): IcmpResult {
  const replies = output.split('\n').filter((line) => !line.includes('DUP!'));
  const times = replies.flatMap((line) => /(?:time|zeit)[=<]\s*([\d.]+)\s*ms/i.exec(line)?.[1] ?? []).map(Number);
  const mean = times.reduce((sum, time) => sum + time, 0) / times.length;
  return {
    reachable: times.length > 0,
    sent,
    received: times.length,
    avg_ms: times.length > 0 ? Number(mean.toFixed(2)) : undefined,
  };
}

export function pingIcmp(address: string, count: number, timeoutMs: number): Promise<IcmpResult> {
  const options = { timeout: LONGEST_RUN_MS, windowsHide: true, env: { ...process.env, LC_ALL: 'C' } };
  return new Promise((resolve) => {
    execFile('ping', argumentsFor(address, count, timeoutMs), options, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') {
        return resolve({
          reachable: false,
          unavailable: true,
          error: 'The ping command is not installed on the ioBroker host (Debian: iputils-ping).',
        });
      }
      if (error && !stdout.trim() && stderr.trim())
        return resolve({ reachable: false, unavailable: true, error: stderr.trim().slice(0, 300) });
      resolve(readPingOutput(stdout, count));
    });
  });
}
