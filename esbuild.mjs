import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { context } from 'esbuild';
import { writeNotices } from './scripts/notices.mjs';
import { wasmForEsbuild } from './scripts/wasm.mjs';

/** Large libraries get a file each, so that a command compiles only those that it comes to use. */
const LIBRARIES = {
  '@modelcontextprotocol/sdk/server/mcp.js': 'mcp',
  '@modelcontextprotocol/sdk/server/stdio.js': 'mcp-stdio',
  '@pydantic/genai-prices': 'catalog',
  'sql.js': 'sqlite',
  'csv-stringify/sync': 'csv',
  'hyparquet-writer': 'parquet',
  'jsonc-parser': 'jsonc',
  'proper-lockfile': 'lock',
  'smol-toml': 'toml',
  zod: 'zod',
};

/** Stored rollups are named after the code that made them, so a changed rule or price reaches all history. */
function rulesVersion() {
  const hash = createHash('sha256').update(fs.readFileSync('node_modules/@pydantic/genai-prices/package.json'));
  const files = ['model', 'format', 'readers', 'sessions', 'pricing', 'analysis', 'settings', 'store', 'rollups']
    .flatMap((folder) => fs.readdirSync(`src/${folder}`, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
  for (const file of files.sort()) hash.update(fs.readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}

/** A module, since a watcher would keep a defined constant as it was at the start. */
const rulesVersionModule = {
  name: 'rules-version',
  setup(bundler) {
    bundler.onResolve({ filter: /^rules-version$/ }, ({ path }) => ({ path, namespace: 'rules' }));
    bundler.onLoad({ filter: /./, namespace: 'rules' }, () => ({
      contents: `export const RULES_VERSION = '${rulesVersion()}';`,
    }));
  },
};

const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path: name }) =>
      Object.hasOwn(LIBRARIES, name) ? { path: `./lib-${LIBRARIES[name]}.js`, external: true } : undefined,
    );
  },
};

/** Checking settings takes two libraries, which a run with no settings file should not wait for. */
const settingsCheckApart = {
  name: 'settings-check-apart',
  setup(bundler) {
    bundler.onLoad({ filter: /src.settings.check\.ts$/ }, () => ({
      contents: `export const checkSettings = (...args) => require('./lib-settings.js').checkSettings(...args);`,
    }));
    bundler.onResolve({ filter: /^\.\/lib-settings\.js$/ }, () => ({ external: true }));
  },
};

/** The MCP library's two files would each hold a copy of zod. */
const zodOnce = {
  name: 'zod-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^zod(\/v4)?$/ }, ({ importer }) =>
      importer.includes('@modelcontextprotocol') ? { path: './lib-zod.js', external: true } : undefined,
    );
  },
};

/** esbuild copies a CommonJS module's members for each file that imports it, which takes milliseconds of every start. */
const externalsOnce = {
  name: 'externals-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^(vscode$|node:)/ }, ({ path, namespace, kind }) => {
      if (namespace === 'once' || kind === 'require-call') return { path, external: true };
      return { path, namespace: 'once' };
    });
    bundler.onLoad({ filter: /./, namespace: 'once' }, ({ path }) => ({
      contents: `export * from '${path}'; export default require('${path}');`,
    }));
  },
};

const isWatching = process.argv.includes('--watch');
const isForDebugging = isWatching || process.argv.includes('--debug');

/** Builds once, and with --watch again after each change. */
async function build(options) {
  const bundler = await context(options);
  if (isWatching) return bundler.watch();
  return bundler.rebuild().finally(bundler.dispose);
}

const common = {
  bundle: true,
  metafile: true,
  minify: !isForDebugging,
  sourcemap: isForDebugging,
  outdir: 'dist',
  logLevel: isWatching ? 'info' : 'warning',
};
const forNode = {
  ...common,
  platform: 'node',
  target: 'node20',
  supported: { 'dynamic-import': false },
  loader: { '.md': 'text' },
  // Its default build requires its own files in a way that a bundler can't follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
};

fs.rmSync('dist', { recursive: true, force: true });
fs.cpSync('node_modules/sql.js/dist/sql-wasm.wasm', 'dist/sql-wasm.wasm');
const results = await Promise.all([
  build({
    ...forNode,
    entryPoints: {
      cli: 'src/cli/launch.ts',
      command: 'src/cli/main.ts',
      extension: 'src/extension.ts',
      service: 'src/engine/service.ts',
      'sql-worker': 'src/export/sql-worker.ts',
      worker: 'src/ingest/worker.ts',
    },
    inject: ['rules-version'],
    plugins: [rulesVersionModule, wasmForEsbuild, librariesApart, settingsCheckApart, externalsOnce],
  }),
  build({
    ...forNode,
    entryPoints: [
      ...Object.entries(LIBRARIES).map(([name, file]) => ({ in: name, out: `lib-${file}` })),
      { in: 'src/settings/check.ts', out: 'lib-settings' },
    ],
    plugins: [zodOnce],
  }),
  build({
    ...common,
    entryPoints: { webview: 'webview/main.tsx' },
    target: 'chrome120',
    // The panel's content security policy lets it fetch no map.
    sourcemap: isForDebugging && 'inline',
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  }),
]);
if (!isForDebugging) {
  writeNotices(results, 'dist/THIRD-PARTY-NOTICES.txt');
  fs.chmodSync('dist/cli.js', 0o755);
  execFileSync(process.execPath, ['scripts/bytecode.mjs'], { stdio: ['ignore', 'ignore', 'inherit'] });
}
