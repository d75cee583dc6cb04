import { defineConfig } from 'vitest/config';

// Each file starts an editor of its own, so they run one after another. The waits allow for a slow, busy machine.
export default defineConfig({
  test: {
    include: ['test/browser/*.test.js'],
    fileParallelism: false,
    reporters: ['verbose'],
    hookTimeout: 300_000,
    testTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
