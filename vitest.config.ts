import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.spec.ts', 'test/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Most files start an ioBroker of their own and then mostly wait for it.
    maxWorkers: 4,
    // Otherwise each file would load the SDKs and Nest anew, which takes longer than most specs.
    isolate: false,
    // These only end a hang. On a slow machine one start of an adapter takes 15 s.
    hookTimeout: 240_000,
    testTimeout: 180_000,
    expect: { poll: { timeout: 45_000, interval: 60 } },
    // Import CommonJS packages as Node does.
    deps: { interopDefault: false },
    env: { TZ: 'Europe/Berlin' },
  },
});
