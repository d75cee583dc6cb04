// Compiles src/io/assembly/ for the bundler and the test runner, where the source imports it as `./assembly.wasm`.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { ROOT } from './programs.mjs';

const FOLDER = path.join(ROOT, 'src/io/assembly');
const IMPORT = /\/assembly\.wasm$/;
/** The module allocates nothing, so it needs no runtime. Its host gives it a memory of the right size. */
const OPTIONS = '--enable simd -O3 --converge --runtime stub --importMemory --noExportMemory --use abort='.split(' ');

const sources = () => fs.readdirSync(FOLDER).map((name) => path.join(FOLDER, name));

async function compile() {
  const { main } = await import('assemblyscript/asc');
  let code;
  const { error, stderr } = await main(['index.ts', '--baseDir', FOLDER, '--outFile', 'out.wasm', ...OPTIONS], {
    writeFile(_, contents) {
      code = contents;
    },
  });
  if (error) throw new Error(stderr.toString());
  return Buffer.from(code);
}

/** The compiler takes seconds to load, so its result is kept until the source or the compiler changes. */
async function moduleText() {
  const hash = createHash('sha256').update(OPTIONS.join());
  for (const file of [...sources(), path.join(ROOT, 'node_modules/assemblyscript/package.json')])
    hash.update(fs.readFileSync(file));
  const cached = path.join(ROOT, '.cache/wasm', `${hash.digest('hex').slice(0, 16)}.wasm`);
  if (!fs.existsSync(cached)) {
    fs.mkdirSync(path.dirname(cached), { recursive: true });
    writeFileAtomic.sync(cached, await compile());
  }
  return `export default '${fs.readFileSync(cached, 'base64')}';`;
}

export const wasmForEsbuild = {
  name: 'wasm',
  setup(bundler) {
    bundler.onResolve({ filter: IMPORT }, ({ path }) => ({ path, namespace: 'wasm' }));
    bundler.onLoad({ filter: /./, namespace: 'wasm' }, async () => {
      // After an error too, the watcher must know what to wait for.
      const result = await moduleText().then(
        (contents) => ({ contents }),
        ({ message }) => ({ errors: [{ text: message }] }),
      );
      return { ...result, watchFiles: sources() };
    });
  },
};

export const wasmForVitest = {
  name: 'wasm',
  enforce: 'pre',
  resolveId: (id) => (IMPORT.test(id) ? '\0assembly' : null),
  load(id) {
    if (id !== '\0assembly') return null;
    for (const file of sources()) this.addWatchFile(file);
    return moduleText();
  },
};
