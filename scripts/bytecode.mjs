// Saves the command's bytecode where src/cli/launch.ts looks for it. Loading takes longer the more there is, so this runs
// the everyday commands on the sample data, and saves only the functions that V8 has compiled by then.
import fs from 'node:fs';
import Module from 'node:module';
import os from 'node:os';
import path from 'node:path';
import v8 from 'node:v8';
import { Script } from 'node:vm';
import { buildSync } from 'esbuild';
import { ROOT } from './programs.mjs';

const EVERYDAY = ['summary', 'sessions', 'waste', 'savings', 'diagnose --project storefront'];
const DIST = path.join(ROOT, 'dist');

const fromSource = Module.createRequire(path.join(DIST, 'cli.js'));
const compile = (name) => new Script(Module.wrap(fs.readFileSync(path.join(DIST, `${name}.js`), 'utf8')));
const scripts = { command: compile('command'), 'lib-catalog': compile('lib-catalog') };

function load(name) {
  const script = scripts[path.basename(name, '.js')];
  if (!script) return fromSource(name);
  const module = { exports: {} };
  script.runInThisContext()(module.exports, load, module, path.join(DIST, name), DIST);
  return module.exports;
}

const save = (name) =>
  fs.writeFileSync(path.join(DIST, `${name}-${process.versions.v8}.bytecode`), scripts[name].createCachedData());

function writeSample(home) {
  const outfile = path.join(home, 'sample.cjs');
  buildSync({ entryPoints: [path.join(ROOT, 'src/sample/index.ts')], bundle: true, platform: 'node', outfile });
  fromSource(outfile).writeSampleHome(home, Date.now());
}

// V8 takes bytecode only under the flags that it was saved with. The command sets its own once it has been loaded,
// and loads the catalog after that.
const setFlags = v8.setFlagsFromString;
const commandFlags = new Set();
v8.setFlagsFromString = (flags) => commandFlags.add(flags);

const home = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-build-'));
writeSample(home);
for (const command of EVERYDAY) {
  process.argv.splice(2, Infinity, ...command.split(' '), '--home', home, '--store', path.join(home, 'store'));
  await new Promise((resolve) => {
    process.exit = resolve;
    load('./command.js');
  });
}
fs.rmSync(home, { recursive: true });

save('command');
for (const flags of commandFlags) setFlags(flags);
save('lib-catalog');
