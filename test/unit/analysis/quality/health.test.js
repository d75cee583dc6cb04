import { expect, test } from 'vitest';
import { assess } from '../../../../src/analysis/quality/assessment';
import { penaltiesOf } from '../../../../src/analysis/quality/penalties';
import { scratchHome } from '../../../support/home.js';
import { asked, diagnose } from './support.js';

const pointsOf = (penalties) =>
  Object.fromEntries(penalties.flatMap(({ kind, points }) => (points ? [[kind, points]] : [])));
const loop = (log) => log.red().red().red().read();

async function lost(log) {
  const { session, health } = await diagnose(log);
  const sum = health.penalties.reduce((all, { points }) => all + points, 0);
  expect(session.score).toBe(Math.max(0, 100 - sum));
  for (const { findings, evidence } of health.penalties) expect(findings.length + evidence.length).toBeGreaterThan(0);
  return pointsOf(health.penalties);
}

test('completed, 200 tool calls, two loops, one revert and 14% cache waste is 83, a B', async () => {
  const home = scratchHome();
  const log = loop(loop(asked())).edit('a.ts', 'A', 'B').edit('a.ts', 'B', 'A').read(189).green().reply().saveIn(home);
  const { findings, session } = await home.ask('diagnose', { session: log.key });
  const cacheWaste = { id: 'cache', kind: 'cache-expired', category: 'waste', wasteUsd: 0.14 * session.cost.costUsd };
  const penalties = penaltiesOf(await home.session(log.key), [...findings, cacheWaste], 0);
  expect([session.metrics.toolCalls, pointsOf(penalties)]).toEqual([
    200,
    { 'retry-loop': 8, 'edit-revert': 2, waste: 7 },
  ]);
  expect(assess({ ...session, isSettled: true, lost: 17 }, 0)).toMatchObject({ score: 83, grade: 'B' });
});

test.each([
  [10, 'A'],
  [11, 'B'],
  [25, 'B'],
  [26, 'C'],
  [40, 'C'],
  [60, 'D'],
  [61, 'F'],
  [130, 'F'],
])('losing %i points is a %s', (points, grade) => {
  const row = { outcome: 'completed', reason: 'replied', isSettled: true, lost: points };
  expect(assess(row, 0)).toMatchObject({ grade, score: Math.max(0, 100 - points) });
});

test.each([
  ['nothing wrong', asked().change().green().reply(), {}],
  ['an error', asked().read(3).apiError(), { outcome: 35 }],
  ['an interrupt', asked().read(3).interrupt(), { outcome: 15 }],
  ['failing checks', asked().change().red().reply(), { outcome: 10 }],
  ['four loops, which reach the cap', loop(loop(loop(loop(asked())))).reply(), { 'retry-loop': 24 }],
  ['a run, whose failures count once', asked().red('a').red('b').red('c').read(7).reply(), { 'failure-run': 5 }],
  ['three other failures in ten', asked().red('a').read().red('b').read().red('c').read(5).reply(), { failures: 10 }],
  ['the same in nine', asked().red('a').read().red('b').read().red('c').read(4).reply(), {}],
  ['three failed checks in ten', asked().red().read().red().read().red().read(5).reply(), {}],
  ['an unasked compaction in a turn', asked().read().compact('auto').read().reply(), { compaction: 5 }],
  ['one that was asked for', asked().read().compact('manual').read().reply(), {}],
  ['one between turns', asked().read().reply().prompt().compact('auto').reply(), {}],
])('penalties for %s', async (_, log, expected) => expect(await lost(log)).toEqual(expected));

test('a context at 90% of its window costs 5, unless a call shows that the window was larger', async () => {
  const model = 'claude-haiku-4-5';
  const filled = (input) => asked().read(2).reply('Done.', { model, input });
  expect(await lost(filled(179_000))).toEqual({});
  expect(await lost(filled(180_000))).toEqual({ context: 5 });
  expect(await lost(filled(190_000).prompt().reply('Done.', { model, input: 300_000 }))).toEqual({});
});

test('under three calls there is no grade, and what the log cannot tell is named', async () => {
  expect((await diagnose(asked().red().reply())).session).toMatchObject({ grade: null, score: null });
  const unpriced = asked();
  unpriced.model = 'a-model-with-no-price';
  const { session, health } = await diagnose(unpriced.read(3).reply());
  expect([session.grade, health.untold.map(({ kind }) => kind)]).toEqual(['A', ['context', 'waste']]);
});

/** A warm conversation that grows by 5K a call. */
function grownTo(tokens, model = 'claude-opus-4-6') {
  const log = asked();
  for (let held = 20_000; held < tokens; held += 5000)
    log.tool('Read', { file_path: `${held}.ts` }, { model, input: 0, cacheRead: held, cacheWrite: 5000 });
  return log.reply('Done.', { model, input: 0, cacheRead: tokens });
}

test('a long context loses a point for every 2% that compacting at 200K would have saved in the bad case', async () => {
  expect(await lost(grownTo(200_000))).toEqual({});
  // One late compaction would have cost more than it saved.
  expect(await lost(grownTo(210_000))).toEqual({});

  const home = scratchHome();
  const { key } = grownTo(500_000).saveIn(home);
  const { session, health } = await home.ask('diagnose', { session: key });
  const { saving } = await home.ask('trySavings', { levers: ['compact-at=200k'] });
  const points = Math.floor((50 * saving.low) / session.cost.costUsd);
  expect([session.grade, pointsOf(health.penalties)]).toEqual(['B', { 'long-context': points }]);
});

test('a long context whose saving is unknown gets no grade', async () => {
  const { session, health } = await diagnose(grownTo(500_000, 'a-model-with-no-price'));
  expect([session.grade, session.score, health.penalties]).toEqual([null, null, []]);
});
