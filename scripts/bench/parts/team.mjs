// What each tab of the panel asks when the filter changes, timed on the engine's thread over a team's history.
import fs from 'node:fs';
import path from 'node:path';
import { startEngine } from '../engine-thread.mjs';
import { givenLogs, scratchFolder } from '../homes.mjs';
import { kept } from '../inputs/index.mjs';
import { readSessions, teamExports } from '../inputs/team.mjs';
import { atMost, time } from '../table.mjs';
import { turnmeterOn } from '../turnmeter.mjs';
import { busiestMonth } from './savings.mjs';

const PEOPLE = 50;
const CALLS_EACH = 100_000;

const TABS = {
  Overview: { overview: { stackBy: 'model' } },
  Sessions: { sessionPage: { sort: { column: 'score', descending: true }, limit: 100 } },
  Savings: { wasteReport: { limit: 100 } },
  Context: { attribution: { by: 'tool' }, standingCosts: {}, context: {} },
  Models: { compare: {} },
};

/** Imports the team into a store, and returns the filters to try on it. */
function writeTeam(store, home, scale) {
  const own = turnmeterOn(givenLogs(home));
  const file = path.join(scratchFolder(), 'export.jsonl');
  own.run('export', file);
  const team = turnmeterOn({ home: scratchFolder() }, { store });
  for (const text of teamExports(readSessions(file), PEOPLE, CALLS_EACH * scale)) {
    fs.writeFileSync(file, text);
    team.run('import', file);
  }
  const mostExpensive = (by) => team.run('summary', '--by', by).answer.rows.find(({ key }) => key).key;
  const named = ['person', 'project', 'branch', 'model', 'agent'].map((by) => ({ [by]: mostExpensive(by) }));
  return { filters: [...named, busiestMonth(team.run), {}] };
}

/** With the details of this build. */
export function teamStore({ home, scale }) {
  const { home: store, filters } = kept(`team-${scale}`, (folder) => writeTeam(folder, home, scale));
  turnmeterOn({ home: scratchFolder() }, { store }).run('sessions', '--person', 'person-1');
  return { store, filters };
}

export async function team(options) {
  const { store, filters } = teamStore(options);
  const { ask, stop } = await startEngine(scratchFolder(), { store });

  async function msOf(queries, filter) {
    const started = performance.now();
    for (const [name, request] of Object.entries(queries)) await ask(name, { filter, ...request });
    return performance.now() - started;
  }

  try {
    const timings = [];
    for (const [tab, queries] of Object.entries(TABS)) {
      // A tab is open before its filter can change.
      await msOf(queries, { person: `person-${PEOPLE}` });
      for (const filter of filters)
        timings.push({ where: `${tab}, by ${Object.keys(filter)[0] ?? 'nothing'}`, ms: await msOf(queries, filter) });
    }
    const { where, ms } = timings.reduce((a, b) => (b.ms > a.ms ? b : a));
    return [atMost(`The slowest filter on 50 people's 5 million calls (${where})`, ms, time, { must: 1500, aim: 500 })];
  } finally {
    await stop();
  }
}
