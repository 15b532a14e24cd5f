import { defaultExclude, defineConfig } from 'vitest/config';

const UNIT_TESTS = 'test/**/*.unit.test.ts';
const timeouts = { testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig(({ mode }) => ({
  test: {
    projects: [
      // These import the source, so they need no build and start no daemon.
      {
        test: {
          name: 'unit',
          include: [UNIT_TESTS],
          // Files share a process, so that the source and each grammar are loaded once.
          isolate: false,
          env: { STET_MODE: mode },
          setupFiles: ['test/support/engine.ts'],
          ...timeouts,
        },
      },
      {
        test: {
          name: 'integration',
          include: ['test/**/*.test.ts'],
          exclude: [...defaultExclude, UNIT_TESTS],
          globalSetup: ['test/support/build.ts'],
          ...timeouts,
        },
      },
    ],
  },
}));
