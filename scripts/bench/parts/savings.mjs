// What the Savings tab asks when a lever moves, timed on the engine's thread as the editor runs it.
import { startEngine } from '../engine-thread.mjs';
import { givenLogs, linkedHome } from '../homes.mjs';
import { median } from '../measure.mjs';
import { atMost, time } from '../table.mjs';
import { turnmeterOn } from '../turnmeter.mjs';

const CAPS = [150_000, 175_000, 200_000, 250_000, 300_000];
const OTHER_LEVERS = ['newer-model', 'cache-life=1h', 'standard-tier'];

/** The first 30 days from the start of the month with the most calls. */
export function busiestMonth(run) {
  const [{ key }] = run('summary', '--by', 'month').answer.rows.sort((a, b) => b.calls - a.calls);
  const since = `${key}-01`;
  return { since, until: new Date(Date.parse(since) + 29 * 86_400_000).toISOString().slice(0, 10) };
}

export async function levers({ home }) {
  const logs = givenLogs(home);
  const filter = busiestMonth(turnmeterOn(logs).run);
  const { ask, stop } = await startEngine(linkedHome(logs));

  async function msOf(name, request) {
    const started = performance.now();
    const answer = await ask(name, { filter, from: 'now', ...request });
    if (!(answer.costUsd > 0)) throw new Error('The busiest month has no cost to replay.');
    return performance.now() - started;
  }

  try {
    // The tab shows the plan before anyone can move a lever.
    await msOf('savingsPlan');
    const moves = [];
    for (const cap of CAPS) moves.push(await msOf('trySavings', { levers: [...OTHER_LEVERS, `compact-at=${cap}`] }));
    return [atMost('Move one of four levers, over the busiest month', median(moves), time, { must: 200, aim: 50 })];
  } finally {
    await stop();
  }
}
