import fs from 'node:fs';
import Module from 'node:module';
import v8 from 'node:v8';
import { Script } from 'node:vm';
import { transform } from 'esbuild';

/** Compiles all of a script's functions, and saves their bytecode where src/cli/launch.ts looks for it. */
export function writeBytecode(file) {
  v8.setFlagsFromString('--no-lazy');
  const script = new Script(Module.wrap(fs.readFileSync(file, 'utf8')));
  // V8 takes bytecode only under the flags that it was saved with.
  v8.setFlagsFromString('--lazy');
  fs.writeFileSync(file.replace(/\.js$/, `-${process.versions.v8}.bytecode`), script.createCachedData());
}

/** For the scripts that the command loads after it has set its flags. */
export async function tuneLikeTheCommand() {
  const { code } = await transform(fs.readFileSync('src/cli/tuning.ts', 'utf8'), { loader: 'ts' });
  (await import(`data:text/javascript,${encodeURIComponent(code)}`)).tuneForShortRuns();
}
