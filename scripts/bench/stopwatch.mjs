// stopwatch.mjs SECONDS COMMAND…: prints the command's time, peak memory and output. In a sandbox, its start isn't timed.
import { spawnSync } from 'node:child_process';

const TIMED_OUT = 124;

const started = performance.now();
const { status, error, stdout, stderr } = spawnSync('time', ['-f', '\n%M', 'timeout', ...process.argv.slice(2)], {
  stdio: ['inherit', 'pipe', 'pipe'],
  maxBuffer: 2 ** 30,
});
const ms = performance.now() - started;
if (status !== 0 && status !== TIMED_OUT) {
  console.error(error ? `GNU time is needed: ${error.message}` : `${stderr}`);
  process.exit(1);
}
const memory = 1024 * Number(`${stderr}`.trim().split('\n').at(-1));
console.log(JSON.stringify({ ms, memory, output: status === TIMED_OUT ? null : `${stdout}` }));
