// Machines that hold some of the same calls and don't read each other's files, for the warehouses' tests.
import { expect } from 'vitest';
import { ClaudeLog } from './claude-log.js';
import { scratchHome } from './home.js';
import { query, shareFrom } from './portability.js';

/** Two turns with edits, of which one goes round in a loop. */
function work(log, file) {
  log.prompt(`Change ${file}.`).edit(file, 'a', 'b', { input: 90_000 }).call({ input: 90_000 });
  log.prompt(`Test ${file}.`).edit(file, 'b', 'c', { input: 90_000 });
  for (let i = 0; i < 4; i++) log.bash(`npm test ${file}`, { exit: 1, input: 90_000 });
  return log.call({ input: 90_000 });
}

const parent = () => work(new ClaudeLog('parent'), '/work/shop/cart.ts');
const forkOf = (log, id, options = { marked: false }) =>
  work(log.fork(id, options).wait(60_000), `/work/shop/${id}.ts`);

/** Each gives the logs of the machines, by their people. */
export const OVERLAPS = {
  "a fork whose log doesn't mark its copies": () => ({ desk: parent(), laptop: forkOf(parent(), 'fork') }),
  'a fork whose log marks its copies': () => ({
    desk: parent().prompt('Go on.').call(),
    laptop: forkOf(parent(), 'fork', { marked: true }),
  }),
  'a fork with no price, of a parent that went on': () => ({
    desk: parent().prompt('Go on.').call().wait(3_600_000).prompt('And on.').call(),
    laptop: parent().fork('fork', { marked: false }).wait(60_000).prompt('Try this.').call({ model: 'in-house-1' }),
  }),
  'a fork of a fork': () => ({
    desk: parent(),
    laptop: forkOf(parent(), 'fork'),
    server: forkOf(forkOf(parent(), 'fork'), 'again'),
  }),
  'a fork that did nothing': () => ({ desk: parent(), laptop: parent().fork('unused', { marked: false }) }),
};

/** Shares each log from a machine of its own. `reader` is a history that has read them all. */
export async function shareApart(logs, folder) {
  const homes = {};
  for (const [person, log] of Object.entries(logs)) {
    homes[person] = scratchHome();
    log.saveIn(homes[person]);
    await shareFrom(homes[person], folder, person, '--write-only');
  }
  const reader = scratchHome();
  await shareFrom(reader, folder, 'lead');
  return { homes, reader };
}

const PER_SESSION = [
  `SELECT key, person, userMessages, assistantMessages, toolCalls, errors, inputTokens, outputTokens, cacheReadTokens,
     cacheWriteTokens, reasoningTokens, totalTokens, costUsd, unpricedCalls, partialCalls, wasteUsd, editTurns,
     oneShotTurns, oneShotRate FROM sessions ORDER BY key`,
  'SELECT sessionKey, person, count(*), sum(costUsd) FROM calls GROUP BY 1, 2 ORDER BY 1, 2',
  'SELECT sessionKey, person, count(*), sum(isError) FROM tool_calls GROUP BY 1, 2 ORDER BY 1, 2',
  "SELECT sessionKey, kind, count(*), sum(wasteUsd) FROM findings WHERE category = 'waste' GROUP BY 1, 2 ORDER BY 1, 2",
];

/** Checks that a warehouse has each session's figures as a history does. `ask` gives a query's rows. */
export async function expectSameSessions(ask, home) {
  const engine = await home.engine();
  for (const sql of PER_SESSION) {
    const { rows } = await query(engine, sql);
    const near = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? expect.closeTo(cell, 8) : cell)));
    expect(rows.length, sql).toBeGreaterThan(0);
    expect(await ask(sql), sql).toEqual(near);
  }
}
