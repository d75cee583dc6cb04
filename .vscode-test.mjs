import path from 'node:path';
import { defineConfig } from '@vscode/test-cli';
import { buildSync } from 'esbuild';
import { scratchHome } from './test/editor/scratch-home.mjs';

// The editor loads tests as CommonJS, and the helpers that they share with the other suites are modules.
const bundle = '.cache/editor-tests.cjs';
buildSync({
  entryPoints: ['test/editor/index.js'],
  outfile: bundle,
  absWorkingDir: import.meta.dirname,
  bundle: true,
  platform: 'node',
  external: ['vscode'],
});

const { workspace, env, remove } = scratchHome();
process.on('exit', remove);

export default defineConfig({
  files: bundle,
  workspaceFolder: workspace,
  extensionDevelopmentPath: ['.', 'test/editor/model-provider'],
  // This is laid over the caller's variables, some of which may point at real logs.
  env: { ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])), ...env },
  mocha: { ui: 'bdd', timeout: 120_000, slow: 5000, failZero: true },
  ...(process.env.CODE_SERVER && {
    useInstallation: { fromPath: path.join(import.meta.dirname, 'test/editor/launcher.mjs') },
  }),
});
