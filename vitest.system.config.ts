import { defineConfig } from 'vitest/config';
import base from './vitest.config.js';

// Tests that install packages, run other programs or take long, and so stay out of `npm test`.
export default defineConfig({
  test: { ...base.test, include: ['test/system/*.test.ts'], maxWorkers: 2, testTimeout: 600_000 },
});
