// Node reserves 10 GB of addresses for each WebAssembly memory, so that a trap handler can stand in for bounds checks.
// Each thread has a few, and `ulimit -v` seldom allows that. Node 20.15 and later can do without, but only from their start.
import fs from 'node:fs';

const FLAG = '--disable-wasm-trap-handler';
/** Only Linux enforces the limit. */
const LIMITS = '/proc/self/limits';

export const lacksAddresses = (): boolean =>
  fs.existsSync(LIMITS) &&
  /^Max address space +\d/m.test(fs.readFileSync(LIMITS, 'latin1')) &&
  !process.execArgv.includes(FLAG) &&
  process.allowedNodeEnvironmentFlags.has(FLAG);

/** Runs the same command again, and ends as that does. */
export async function restartWithoutTrapHandler(): Promise<void> {
  const { spawn } = await import('node:child_process');
  const child = spawn(process.execPath, [FLAG, ...process.execArgv, ...process.argv.slice(1)], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => {
    if (signal === null) process.exit(code);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}
