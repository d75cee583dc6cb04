import path from 'node:path';
import { ROOT } from '../programs.mjs';
import { linkedHome } from './homes.mjs';
import { timed } from './measure.mjs';

export const DIST = path.join(ROOT, 'dist');

/** The built command on an input, with an empty store unless one is given. `otherHomes` are read too. */
export function turnmeterOn(input, { otherHomes = [], dist = DIST, store } = {}) {
  const home = linkedHome(input);
  store ??= path.join(home, 'store');
  const options = [...[home, ...otherHomes].flatMap((one) => ['--home', one]), '--store', store, '--json'];
  const commandFor = (args) => [process.execPath, path.join(dist, 'cli.js'), ...args, ...options];
  const run = (...args) => timed(commandFor(args), { home });
  const statusLine = (input) => timed(commandFor(['statusline']), { home, input: JSON.stringify(input) });
  return { run, statusLine, store };
}

/** A summary's totals, as the generators count them. */
export const totalsIn = ({ totals: { calls, tokens } }) => ({
  calls,
  input: tokens.input + tokens.cacheRead + tokens.cacheWrite,
  output: tokens.output,
});

/** A quick wrong answer is worth nothing. */
export function checkTotals(summary, { calls, input, output }) {
  const [found, expected] = [totalsIn(summary), { calls, input, output }].map((totals) => JSON.stringify(totals));
  if (found !== expected) throw new Error(`Turnmeter's totals are ${found}, and should be ${expected}.`);
}
