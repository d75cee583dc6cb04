import fs from 'node:fs';
import { defineConfig } from 'vitest/config';
import { wasmForVitest } from './scripts/wasm.mjs';

/** What a suite needs in order to import the source. */
export const fromSource = (test) => ({
  define: { RULES_VERSION: '"test"' },
  plugins: [
    wasmForVitest,
    // As in the build, a Markdown file is imported as its text.
    {
      name: 'markdown',
      transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)}` : null),
    },
  ],
  test: { setupFiles: ['test/support/setup.js'], restoreMocks: true, unstubEnvs: true, testTimeout: 60_000, ...test },
});

/** Loading the source anew for each file would take longer than most tests, so only those that replace a module do. */
const withMockedModules = fs
  .readdirSync('test/unit', { recursive: true })
  .map((name) => `test/unit/${name.replaceAll('\\', '/')}`)
  .filter((file) => file.endsWith('.test.js') && fs.readFileSync(file, 'utf8').includes('vi.mock('));

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      fromSource({ name: 'unit', include: ['test/unit/**/*.test.js'], exclude: withMockedModules, isolate: false }),
      fromSource({ name: 'unit, isolated', include: withMockedModules }),
      fromSource({ name: 'system', include: ['test/system/**/*.test.js'] }),
    ],
  },
});
