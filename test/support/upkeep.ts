import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { controllerEnvironment } from '../../src/demo/scratch/configuration.js';
import type { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';
import type { Assistant } from './clients.js';

/** Says yes to every question, and keeps them. */
export function approver() {
  const questions: string[] = [];
  const elicit = ({ message }: { message: string }) => {
    questions.push(message);
    return { action: 'accept', content: { approve: true } };
  };
  return { questions, elicit };
}

/** The job that a call starts, as it has ended. */
export async function jobOf(ai: Assistant, tool: string, args: Record<string, unknown> = {}) {
  const envelope = await ai.call(tool, args);
  const id = (envelope.data ?? envelope).job_id;
  if (!id || envelope.code === 'conflict') throw new Error(`${tool} started no job: ${JSON.stringify(envelope)}`);
  const job = await endOf(ai, id);
  if (envelope.ok && envelope.data.status !== 'running' && job.status !== 'done')
    throw new Error(`${tool} reported success for a job that ended as ${job.status}`);
  return job;
}

export async function endOf(ai: Assistant, id: string) {
  for (;;) {
    const [job] = (await ai.data('list_jobs', { id })).jobs;
    if (job.status !== 'running') return job;
  }
}

/** Runs ioBroker's own command line in that installation, with an npm that only fails: it would write through its links. */
export async function iobrokerCommand({ folder }: ScratchIoBroker, ...words: string[]) {
  writeFileSync(join(folder, 'npm'), '#!/bin/sh\nexit 2\n', { mode: 0o755 });
  const program = 'node_modules/iobroker.js-controller/iobroker.js';
  const options = { cwd: folder, env: { ...controllerEnvironment(), PATH: `${folder}:${process.env.PATH}` } };
  const { stdout } = await promisify(execFile)(process.execPath, [program, ...words], options).catch((error) => {
    throw new Error(`${error.message} ended with ${error.code ?? error.signal}: ${error.stdout.slice(-2000)}`);
  });
  return stdout;
}
