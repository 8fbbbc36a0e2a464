import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.spec.ts', 'test/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Most files start an ioBroker of their own and then mostly wait for it.
    maxWorkers: 3,
    hookTimeout: 120_000,
    testTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 25 } },
    // Import CommonJS packages as Node does.
    deps: { interopDefault: false },
    env: { TZ: 'Europe/Berlin' },
  },
});
