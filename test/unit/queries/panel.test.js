import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sessionPage } from '../../../src/queries/session-page';
import { overview } from '../../../src/queries/overview';
import { Projects } from '../../../src/queries/projects';
import { findingsOfCause, wasteReport } from '../../../src/queries/waste-report';
import { rollupsIn } from '../../../src/rollups';
import { pageOf } from '../../../src/queries/sorting';
import { calendarIn } from '../../../src/model/calendar';
import { noCost } from '../../../src/model/cost';
import { noUsage } from '../../../src/model/totals';
import { encodeRollups, rollupPack } from '../../../src/rollups/packs';

const quality = { outcome: 'completed', lost: null, editTurns: 0, oneShotTurns: 0, verifiedTurns: 0 };

/** A history on 10 November 2026. Each session gives its cost by day, and its findings as `[kind, day, usd]`. */
function historyOf(...sessions) {
  const noon = (day) => Date.parse(`${day}T12:00Z`);
  const rollups = sessions.map(({ costs, title = null, model = 'model', findings = [] }, i) => {
    const buckets = Object.entries(costs).map(([day, costUsd]) => ({
      ...noUsage(),
      time: noon(day),
      model,
      calls: 1,
      costUsd,
    }));
    const costUsd = Object.values(costs).reduce((a, b) => a + b);
    const metrics = { costUsd, startedAt: Object.keys(costs)[0] };
    const findingOf = ([kind, day, usd, category = 'waste'], id) => ({
      id: `/${id}`,
      kind,
      category,
      cause: '',
      folded: null,
      time: noon(day),
      costUsd: usd,
      wasteUsd: category === 'waste' ? usd : null,
    });
    const origin = { agent: 'agent', home: '/home/me', project: '/work/shop' };
    const row = { title, metrics, cost: { ...noCost(), costUsd }, endedAt: 0 };
    const findingParts = findings
      .map(findingOf)
      .map(({ time, costUsd, wasteUsd }) => [
        { bucket: buckets.findIndex((bucket) => bucket.time === time), costUsd, wasteUsd },
      ]);
    const rollup = { origin, buckets, startedAt: 0, row, quality, findings: findings.map(findingOf), findingParts };
    return { key: `agent:${i}`, depth: 'details', rollup: { ...rollup, trace: { threads: [] } } };
  });
  const projects = new Projects(rollupsIn([rollupPack(encodeRollups(rollups))]), []);
  return {
    options: { store: null },
    store: { people: {}, rollupPacks: [] },
    unreadable: new Map(),
    found: { failures: [] },
    calendar: calendarIn(),
    now: () => noon('2026-11-10'),
    projects,
    rollups: projects.rollups,
    agentName: String,
    personOf: String,
  };
}

const dollars = (costs) => costs.map(({ costUsd }) => costUsd);

test('rows sort with unknown values last, in either direction', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.integer())), fc.boolean(), (rows, descending) => {
      const known = rows.filter((row) => row !== null).sort((a, b) => (descending ? b - a : a - b));
      const sorted = pageOf(rows, { value: (row) => row }, { sort: { column: 'value', descending } });
      expect(sorted).toEqual([...known, ...rows.filter((row) => row === null)]);
    }),
  );
});

test('the overview has a bar for every day of the span, and the span before it', () => {
  const history = historyOf({ costs: { '2026-11-04': 8, '2026-11-05': 1, '2026-11-08': 2, '2026-11-10': 4 } });
  const { totals, periods, series, before } = overview(history, { filter: { since: '3d' }, stackBy: 'project' });
  expect(periods.map(({ key }) => key)).toEqual(['2026-11-08', '2026-11-09', '2026-11-10']);
  expect(series.map(({ name, costs }) => [name, dollars(costs)])).toEqual([['shop', [2, null, 4]]]);
  expect([totals.costUsd, before.since, before.until, before.totals.costUsd]).toEqual([
    6,
    '2026-11-05',
    '2026-11-07',
    1,
  ]);
});

test('a long span is cut into weeks or months, whose days filter for just that bar', () => {
  const history = historyOf({ costs: { '2024-01-15': 1, '2026-06-02': 2, '2026-06-04': 4, '2026-11-10': 8 } });
  const weeks = overview(history, { filter: { since: '2026-06-03' }, stackBy: 'model' });
  expect([weeks.unit, weeks.periods[0].since, weeks.periods[0].until]).toEqual(['week', '2026-06-03', '2026-06-07']);
  expect(weeks.series[0].costs[0].costUsd).toBe(4);
  const months = overview(history, { stackBy: 'model' });
  expect([months.unit, months.periods.length, months.before]).toEqual(['month', 35, null]);
  expect(dollars(months.series[0].costs).filter(Boolean)).toEqual([1, 6, 8]);
});

test('the cheapest series are stacked as one, and nothing is lost', () => {
  const sessions = [9, 8, 7, 6, 5, 4, 2, 1].map((usd) => ({ model: `model-${usd}`, costs: { '2026-11-10': usd } }));
  const { series } = overview(historyOf(...sessions), { stackBy: 'model' });
  expect(series.map(({ costs }) => costs[0].costUsd)).toEqual([9, 8, 7, 6, 5, 4, 3]);
  expect(series.at(-1).name).toBeNull();
});

test('the session page sorts and totals all matches before it cuts a page', async () => {
  const history = historyOf(
    { title: 'Fix the cart', costs: { '2026-11-01': 8, '2026-11-10': 1 } },
    { title: 'Cart: fix totals', costs: { '2026-11-10': 2 } },
    { title: 'Add a feed', costs: { '2026-11-10': 4 } },
  );
  const sort = { column: 'selectedCostUsd', descending: true };
  const request = { filter: { since: '1d' }, search: 'FIX shop', sort, limit: 1, compare: ['agent:2', 'agent:gone'] };
  const { sessions, totals, isPartial, points, compared } = await sessionPage(history, request);
  expect(sessions.map(({ title }) => title)).toEqual(['Cart: fix totals']);
  expect([totals.sessions, totals.costUsd, isPartial]).toEqual([2, 3, true]);
  expect(points.map(({ cost }) => cost.costUsd)).toEqual([9, 2]);
  expect(compared.map(({ title }) => title)).toEqual(['Add a feed']);
});

test('waste adds up by kind and by day', () => {
  const findings = [
    ['retry-loop', '2026-11-09', 1],
    ['retry-loop', '2026-11-10', 2],
    ['edit-revert', '2026-11-10', 1],
  ];
  const history = historyOf({ costs: { '2026-11-09': 4, '2026-11-10': 4 }, findings });
  const report = wasteReport(history, {});
  expect([report.waste.costUsd, report.shareOfCost]).toEqual([4, 0.5]);
  expect(report.kinds.map((row) => ({ ...row, costs: dollars(row.costs) }))).toMatchObject([
    { kind: 'retry-loop', category: 'waste', findings: 2, sessions: 1, wasteUsd: 3, costUsd: 3, costs: [1, 2] },
    { kind: 'edit-revert', category: 'waste', findings: 1, sessions: 1, wasteUsd: 1, costUsd: 1, costs: [null, 1] },
  ]);
});

test('a kind that is partly advice has a row for each part, each with its own findings', () => {
  const findings = [
    ['cache-bust', '2026-11-10', 3, 'advice'],
    ['cache-bust', '2026-11-10', 1],
  ];
  const history = historyOf({ costs: { '2026-11-10': 8 }, findings });
  const { kinds } = wasteReport(history, {});
  expect(kinds.map(({ category, wasteUsd, costUsd }) => [category, wasteUsd, costUsd])).toEqual([
    ['waste', 1, 1],
    ['advice', null, 3],
  ]);
  expect(
    findingsOfCause(history, { cause: { kind: 'cache-bust', category: 'advice', cause: '' } }).findings,
  ).toMatchObject([{ costUsd: 3 }]);
});
