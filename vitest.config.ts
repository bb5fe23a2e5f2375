import { defineConfig } from 'vitest/config';

// `npm run test:real` sets this, once it has installed the agents that those tests drive.
const isReal = Boolean(process.env.DF_REAL_AGENTS);

export default defineConfig({
  test: {
    include: [isReal ? 'test/real/**/*.test.ts' : 'test/**/*.test.ts'],
    exclude: isReal ? [] : ['test/real/**'],
    reporters: ['default', './test/support/skips.ts'],
    maxWorkers: '100%',
    testTimeout: isReal ? 240_000 : 60_000,
    hookTimeout: 60_000,
  },
});
