import { defineConfig } from 'vitest/config';
import { OLDEST_CODE_SERVER } from '../../scripts/editors.mjs';
import { wasmForVitest } from '../../scripts/wasm.mjs';

/** The main paths, which also run in the oldest VS Code that `engines` allows. */
const MAIN_PATHS = ['apply', 'figures', 'growing-logs', 'oldest', 'panel', 'welcome'];

// Each file starts an editor of its own, so they run one after another. The waits allow for a slow, busy machine.
const project = (test) => ({
  plugins: [wasmForVitest],
  test: {
    fileParallelism: false,
    hookTimeout: 300_000,
    testTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    ...test,
  },
});

export default defineConfig({
  test: {
    reporters: ['verbose'],
    projects: [
      project({ name: 'current', include: ['test/browser/*.test.js'], exclude: ['test/browser/oldest.test.js'] }),
      project({
        name: 'oldest',
        include: MAIN_PATHS.map((name) => `test/browser/${name}.test.js`),
        env: { CODE_SERVER: OLDEST_CODE_SERVER.prefix },
      }),
    ],
  },
});
