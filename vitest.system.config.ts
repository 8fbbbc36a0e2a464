import { defineConfig } from 'vitest/config';
import base from './vitest.config.js';

// Tests that install packages, run other programs or start one process after another, and so stay out of `npm test`.
export default defineConfig({
  test: { ...base.test, include: ['test/system/*.test.ts'], isolate: true, maxWorkers: 2, testTimeout: 600_000 },
});
