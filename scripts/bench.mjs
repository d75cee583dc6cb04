// Measures every speed and memory target, and prints one table. See docs/performance.md.
import os from 'node:os';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { closeEditor } from './bench/editor/window.mjs';
import { PARTS, prepare } from './bench/parts/index.mjs';
import { RIVAL_VERSIONS } from './bench/rivals.mjs';
import { tableOf } from './bench/table.mjs';

function positive(text) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

const command = new Command('npm run bench --')
  .argument('<home>', 'a home folder with about 1 GB of Claude Code and Codex logs, which is only read')
  .addOption(new Option('--only <part...>', 'runs these parts alone').choices(Object.keys(PARTS)))
  .option('--prepare', 'only installs the rivals and writes the made-up logs, so that a later run is quick')
  .option('--runs <count>', 'how often to repeat a timing, unless it is slow', positive, 5)
  .option('--scale <factor>', 'the size of the made-up logs, such as 0.1 for a quick look', positive, 1)
  .option('--sandbox <program>', 'runs each rival as PROGRAM HOME_FOLDER COMMAND…')
  .option('--baseline <folder>', "the last release's dist folder, for the rows that compare with it", (folder) =>
    path.resolve(folder),
  )
  .parse();
const { only = Object.keys(PARTS), ...options } = command.opts();
const home = path.resolve(command.args[0]);

if (options.prepare) {
  await prepare({ ...options, home });
  process.exit();
}

const rows = [];
for (const name of Object.keys(PARTS).filter((part) => only.includes(part))) {
  console.error(`${new Date().toLocaleTimeString()} ${name}`);
  try {
    rows.push(...(await PARTS[name]({ ...options, home })));
  } catch (error) {
    // The other parts' figures took minutes, and still hold.
    console.error(error);
    rows.push({ work: `The part \`${name}\``, measured: 'failed', met: 'no' });
    process.exitCode = 1;
  }
}

const machine = `${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.version}`;
console.log(`\n${tableOf(rows)}\n\n${machine}. ${RIVAL_VERSIONS}.`);
if (options.scale !== 1) console.log(`The made-up logs had ${options.scale} of the size that their rows name.`);
await closeEditor();
