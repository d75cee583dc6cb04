// These run before anything is installed, so they use Node alone.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** The first of these programs that is on the PATH, or that exists, if its path is absolute. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending))))
    .find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** Runs a program in the project's root, and ends this process if it fails. Returns its output, if that is piped. */
export function run(program, args, options = {}) {
  // Windows runs a .cmd file only through its shell.
  const shell = program.endsWith('.cmd');
  const [command, ...rest] = [program, ...args].map((word) => (shell ? `"${word}"` : word));
  const { status, error, stdout } = spawnSync(command, rest, { cwd: ROOT, stdio: 'inherit', shell, ...options });
  if (status !== 0) fail(`\nFailed: ${path.basename(program)} ${args.join(' ')}${error ? `\n${error.message}` : ''}`);
  return stdout;
}

export const npm = (args, options) => run(findProgram('npm') ?? fail('npm is not on the PATH.'), args, options);

/** Installs one package, such as `name=version`, into a conda prefix of its own. */
export function installFromCondaForge(name, prefix, size) {
  const installer =
    findProgram('micromamba', 'mamba', 'conda') ?? fail(`Put micromamba on the PATH to install ${name}.`);
  console.log(`Installing ${name} into ${prefix} (${size})…`);
  run(installer, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    name,
  ]);
}

/** Installs the packages unless each is there in the version that package.json pins. */
export function installDependencies() {
  const manifestIn = (folder) => {
    const file = path.join(ROOT, folder, 'package.json');
    return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  };
  const isInstalled = ([name, version]) => manifestIn(`node_modules/${name}`).version === version;
  if (!Object.entries(manifestIn('.').devDependencies).every(isInstalled))
    npm(['ci', '--global=false', '--prefix', ROOT, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}
