import { execFileSync } from 'node:child_process';
import path from 'node:path';

/** A timing isn't repeated once it has taken so long in all. */
const ENOUGH_MS = 9000;

/** Runs a program that prints JSON, to `{ ms, memory, answer }`. The answer is null if its time ran out. */
export function timed(command, { home, sandbox, input, seconds = 600 }) {
  const stopwatch = [process.execPath, path.join(import.meta.dirname, 'stopwatch.mjs'), `${seconds}`];
  const [program, ...args] = [...(sandbox ? [sandbox, home] : []), ...stopwatch, ...command];
  const env = { PATH: process.env.PATH, HOME: home, TZ: 'UTC' };
  const { output, ...cost } = JSON.parse(
    execFileSync(program, args, { env, input, stdio: 'pipe', maxBuffer: 2 ** 30 }),
  );
  return { ...cost, answer: JSON.parse(output) };
}

/** Of an even count, the higher of the two in the middle. */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The runs of one piece of work. */
export class Series {
  runs = [];

  add(run) {
    this.runs.push(run);
    return run.answer;
  }

  get hasEnough() {
    return this.runs.reduce((sum, { ms }) => sum + ms, 0) > ENOUGH_MS;
  }

  get ms() {
    return median(this.runs.map(({ ms }) => ms));
  }

  get memory() {
    return median(this.runs.map(({ memory }) => memory));
  }
}
