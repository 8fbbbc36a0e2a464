import { defineConfig } from 'vitest/config';
import base from './vitest.config.js';

// The specs beside the source. They need no ioBroker and no build.
export default defineConfig({ test: { ...base.test, include: ['src/**/*.spec.ts'], globalSetup: [] } });
