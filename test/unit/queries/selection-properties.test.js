import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GROUPINGS } from '../../../src/queries/groups';
import { isExact } from '../../../src/model/cost';
import { ClaudeLog, START } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

const HOUR = 3_600_000;
const DAYS = ['2026-11-03', '2026-11-04', '2026-11-05'];
const BRANCHES = ['main', 'fix'];
const PROJECTS = ['/work/shop', '/work/blog'];
/** Dollars for a million input tokens. Output costs five times as much, and a cached token a tenth. */
const PRICES = { 'claude-sonnet-4-6': 3, 'claude-opus-4-6': 5, 'claude-haiku-4-5': 1, 'in-house-1': null };
const MODELS = Object.keys(PRICES);

const step = fc.record({
  does: fc.constantFrom('reply', 'prompt', 'loop', 'read', 'flood', 'compact', 'delegate'),
  // Only subagents use the third model.
  model: fc.constantFrom(MODELS[0], MODELS[0], MODELS[1], MODELS[3]),
  gitBranch: fc.constantFrom(...BRANCHES),
  afterMs: fc.constantFrom(0, 0, 0, HOUR / 3, 9 * HOUR),
});
const sessions = fc.array(
  fc.record({ cwd: fc.constantFrom(...PROJECTS), steps: fc.array(step, { minLength: 3, maxLength: 12 }) }),
  { minLength: 1, maxLength: 3 },
);
const sometimes = (values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
const filters = fc
  .record({
    since: sometimes(DAYS),
    until: sometimes(DAYS),
    model: sometimes(MODELS),
    branch: sometimes(BRANCHES),
    project: sometimes(PROJECTS),
  })
  .filter(({ since, until }) => !(since > until));

function logsOf({ cwd, steps }, id) {
  const log = new ClaudeLog(`s${id}`, { cwd }).prompt();
  const logs = [log];
  let held = 10_000;
  steps.forEach(({ does, afterMs, ...where }, i) => {
    const call = () => ({ ...where, cacheRead: held, input: 500 });
    log.wait(afterMs);
    if (does === 'prompt') log.prompt();
    if (does === 'compact') log.compact();
    if (does === 'loop') for (let n = 0; n < 3; n++) log.bash('make', { exit: 1, ...call() });
    if (does === 'read') log.tool('Read', { file_path: 'a.ts' }, { result: 'x'.repeat(8000), ...call() });
    if (does === 'flood') log.bash('npm test', { result: 'x'.repeat(80_000), ...call() });
    held += { read: 2000, flood: 20_000 }[does] ?? 0;
    if (does === 'delegate') {
      const options = {
        cwd,
        agentId: `a${i}`,
        isSidechain: true,
        time: log.time,
        model: MODELS[2],
        gitBranch: where.gitBranch,
      };
      logs.push(new ClaudeLog(log.id, options).prompt().call());
    }
    log.call(call());
  });
  return logs;
}

const sum = (rows, value = (row) => row.costUsd) => rows.reduce((total, row) => total + (value(row) ?? 0), 0);

/** What the filter should let through, worked out from the log's lines alone. */
function expectedOf(logs, { since = '0', until = '9', model, branch, project }) {
  const calls = logs
    .flatMap(({ records }) => records)
    .filter(
      ({ type, timestamp }) =>
        type === 'assistant' && timestamp.slice(0, 10) >= since && timestamp.slice(0, 10) <= until,
    )
    .filter((line) => (model ?? line.message.model) === line.message.model)
    .filter((line) => (branch ?? line.gitBranch) === line.gitBranch && (project ?? line.cwd) === line.cwd)
    .map(({ message }) => message);
  const weighed = (usage) => usage.input_tokens + usage.cache_read_input_tokens / 10 + 5 * usage.output_tokens;
  return {
    usd: sum(calls, ({ model, usage }) => (PRICES[model] * weighed(usage)) / 1e6),
    unpriced: calls.filter(({ model }) => PRICES[model] === null).length,
  };
}

/** Returns the selection's waste. */
async function checkSelection(ask, filter, { usd, unpriced }) {
  const overview = await ask('overview', { filter, stackBy: 'model' });
  const sessionPage = await ask('sessionPage', { filter });
  const receipt = await ask('attribution', { filter, by: 'tool' });
  const parts = {
    overview: [overview.totals],
    series: overview.series.flatMap(({ costs }) => costs),
    sessionPage: [sessionPage.totals],
    sessions: sessionPage.sessions.map(({ selectedCost }) => selectedCost),
    receipt: [receipt.total],
    models: (await ask('compare', { filter })).models,
    blocks: (await ask('blocks', { filter })).blocks,
  };
  for (const by of GROUPINGS) parts[`by ${by}`] = (await ask('summary', { filter, by })).rows;
  for (const [name, rows] of Object.entries(parts)) {
    expect([name, sum(rows), sum(rows, (row) => row.unpricedCalls)]).toEqual([name, expect.closeTo(usd, 8), unpriced]);
  }
  expect(sum(receipt.rows)).toBeCloseTo(usd, 6);
  expect(sum(overview.turns)).toBeLessThanOrEqual(usd + 1e-9);

  const { findings, waste } = await ask('waste', { filter });
  const report = await ask('wasteReport', { filter });
  const wastes = {
    findings: sum(findings, ({ wasteUsd }) => wasteUsd),
    overview: sum([overview.waste]),
    savings: sum([(await ask('findingGroups', { filter })).waste]),
    causes: sum(
      (await ask('findingGroups', { filter, withFolded: true })).groups.filter(({ category }) => category === 'waste'),
    ),
    report: sum([report.waste]),
    kinds: sum(report.kinds, ({ wasteUsd }) => wasteUsd),
    bars: sum(report.kinds.flatMap(({ costs }) => costs)),
    sessions: sum(sessionPage.sessions, ({ selectedWasteUsd }) => selectedWasteUsd),
  };
  const wasted = waste.costUsd ?? 0;
  for (const [name, figure] of Object.entries(wastes))
    expect([name, figure]).toEqual([name, expect.closeTo(wasted, 8)]);
  expect(wasted).toBeLessThanOrEqual(usd + 1e-9);
  expect(isExact(waste)).toBe(unpriced === 0);
  return wasted;
}

test('for any selection and grouping, queries agree, parts add up to the whole, and waste is at most the cost', async () => {
  let wastefulCuts = 0;
  const property = fc.asyncProperty(
    sessions,
    fc.array(filters, { minLength: 3, maxLength: 3 }),
    async (plans, chosen) => {
      const home = scratchHome();
      const logs = plans.flatMap(logsOf).map((log) => log.saveIn(home));
      const { ask } = await home.engine({ store: null, now: START + 240 * HOUR });
      for (const filter of [{}, ...chosen]) {
        const whole = await checkSelection(ask, filter, expectedOf(logs, filter));
        for (const by of ['day', 'model', 'branch', 'project']) {
          const wastes = [];
          for (const { key, project = filter.project } of (await ask('summary', { filter, by })).rows) {
            const part = { ...filter, project, ...(by === 'day' ? { since: key, until: key } : { [by]: key }) };
            wastes.push(await checkSelection(ask, part, expectedOf(logs, part)));
          }
          expect([by, sum(wastes, Number)]).toEqual([by, expect.closeTo(whole, 8)]);
          if (by !== 'project' && wastes.filter(Boolean).length > 1) wastefulCuts++;
        }
      }
    },
  );
  await fc.assert(property, { numRuns: 15 });
  expect(wastefulCuts).toBeGreaterThan(5);
});
