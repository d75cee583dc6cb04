import { spawnSync } from 'node:child_process';
import path from 'node:path';

const CLI = path.resolve('dist/cli.js');

/** Only a run that hangs comes near this. */
const PATIENCE_MS = 50_000;

/**
 * Runs the built command on a scratch home and its store, or with `isOwn` as that home's user would. `limits` are arguments for `ulimit`,
 * `preload` is a script that runs first in every thread, and other options go to `spawnSync`.
 */
export function runCommand(home, args, { limits = [], preload, cli = CLI, env, ...options } = {}) {
  const node = [process.execPath, ...(preload ? ['--require', preload] : [])];
  const shell = ['sh', '-c', [...limits.map((limit) => `ulimit ${limit}`), 'exec "$@"'].join(' && '), 'sh'];
  const [program, ...words] = [...(limits.length > 0 ? shell : []), ...node, cli, ...args];
  return spawnSync(program, [...words, ...(home.isOwn ? [] : ['--home', home.path, '--store', home.store])], {
    cwd: home.path,
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: home.path, TZ: 'UTC', ...env },
    maxBuffer: Infinity,
    timeout: PATIENCE_MS,
    killSignal: 'SIGKILL',
    ...options,
  });
}

/** Every command that only shows something, with the arguments that it needs. */
export const SHOWING_COMMANDS = [
  ...['project', 'model', 'branch', 'pr'].map((by) => ['summary', '--by', by, '--quality']),
  ...['tool', 'file', 'command', 'turn'].map((by) => ['attribution', '--by', by]),
  ...['report', 'clusters', 'repeated', 'verdicts', 'tiers'].map((name) => ['prompts', name]),
  ...'sessions waste context diagnose compare blocks limits statusline prices doctor'.split(' ').map((name) => [name]),
  ['search', 'the'],
  ['projects'],
  ['savings', '--since', '2000-01-01'],
  ['sql', 'SELECT * FROM sessions JOIN tool_calls'],
];
