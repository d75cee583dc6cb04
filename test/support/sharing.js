import fs from 'node:fs';
import path from 'node:path';
import { joinFolder, shareRound } from '../../src/engine/sharing';
import { BLOCK_CALLS } from '../../src/export/share/blocks';
import { ClaudeLog, START } from './claude-log.js';
import { scratchHome } from './home.js';

const MONTH_MS = 31 * 86_400_000;

/** Every file under a folder, by its path from there. */
export const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => fs.statSync(path.join(folder, name)).isFile())
    .sort();

export const monthFilesIn = (folder) => filesIn(folder).filter((name) => name.endsWith('.jsonl'));

/** A session of one call, in November 2026 or so many months before. */
export const sessionLog = (id, { monthsAgo = 0, ...common } = {}) =>
  new ClaudeLog(id, { time: START - monthsAgo * MONTH_MS, ...common }).prompt().call();

/** A session that fills a block of a month's files by itself. */
export function fullBlockLog(id, options) {
  const log = new ClaudeLog(id, options).prompt();
  for (let i = 0; i < 4; i++) log.bash('npm test', { exit: 1 });
  for (let i = 0; i < BLOCK_CALLS; i++) log.call({ input: i + 1 });
  return log;
}

/** A home and its store, which share `folder` under a name. Each method opens them anew, as a command does. */
export function machineOn(folder, person, home = scratchHome()) {
  async function join(choices) {
    const { ask } = await home.engine();
    const asked = { folder, person, projects: null, details: false, reads: true, ...choices };
    return joinFolder(ask, await ask('planSharing', asked));
  }

  return {
    ...home,
    join,
    round: async (options) => shareRound((await home.engine()).ask, options),
    forget: (...ids) => home.ask('forget', { sessions: ids.map((id) => `claude-code:${id}`) }),
    calls: async (filter) => (await home.totals(filter)).calls,
    ids: async () => (await home.ask('sessions')).sessions.map(({ id }) => id).sort(),
  };
}
