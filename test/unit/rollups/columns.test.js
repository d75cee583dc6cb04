import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultsIn, lackingDetails, rollupsIn } from '../../../src/rollups';
import { Rows } from '../../../src/queries/rows';
import { columnsIn } from '../../../src/rollups/columns';
import { encodeColumns } from '../../../src/rollups/columns/encode';
import { Pack, PackError } from '../../../src/store/pack';
import { mergedRollups, encodeRollups, rollupPack } from '../../../src/rollups/packs';
import { scratchFolder } from '../../support/home';

const packOf = (schema, values) => Pack.of('test', structuredClone(encodeColumns(schema, values)));

const EDGES = [0, 255, 256, 65_535, 65_536, 2 ** 24, 2 ** 24 + 1, 2 ** 32, 2 ** 53, -1, 0.5, 0.1, null];
const number = fc.oneof(fc.constantFrom(...EDGES), fc.nat(300), fc.double({ noNaN: true, noDefaultInfinity: true }));
const text = fc.oneof(fc.constantFrom(null, '', 'null', '\ud800', '"],'), fc.string({ unit: 'binary' }));

test('any values come back from their columns as they were', () => {
  const item = { size: 'number', name: 'text', tags: ['text'] };
  const schema = {
    count: 'number',
    isOn: 'flag',
    any: 'json',
    items: [item],
    maybe: { isPresent: 'presence', ...item },
  };
  const anyItem = fc.record({ size: number, name: text, tags: fc.array(text, { maxLength: 3 }) });
  const value = fc.record({
    count: number,
    isOn: fc.boolean(),
    any: fc.jsonValue({ maxDepth: 2 }).map((json) => JSON.parse(JSON.stringify(json))),
    items: fc.array(anyItem, { maxLength: 4 }),
    maybe: fc.option(anyItem, { freq: 2 }),
  });
  fc.assert(
    fc.property(fc.array(value), (values) => {
      const columns = columnsIn(schema, packOf(schema, values));
      expect(JSON.stringify(values.map((_, row) => columns.at(row)))).toBe(JSON.stringify(values));
    }),
  );
});

test.each(EDGES)('a column keeps %s beside small numbers', (edge) => {
  const columns = columnsIn('number', packOf('number', [1, edge, 2]));
  expect([0, 1, 2].map((row) => columns.at(row))).toEqual([1, edge, 2]);
});

test('long runs of one value come back as they were, and take little room', () => {
  const runs = fc.array(fc.tuple(number, fc.integer({ min: 40, max: 200 })), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(runs, (all) => {
      const values = all.flatMap(([value, length]) => Array(length).fill(value));
      const columns = columnsIn('number', packOf('number', values));
      expect(JSON.stringify(values.map((_, row) => columns.at(row)))).toBe(JSON.stringify(values));
      expect(encodeColumns('number', values).columns[0].length).toBeLessThanOrEqual(12 * all.length + 1);
    }),
    { seed: 1 },
  );
});

test('more rows, items and words than two bytes can count', () => {
  const values = Array.from({ length: 70_000 }, (_, i) => [`word ${i}`]);
  const columns = columnsIn(['text'], packOf(['text'], values));
  expect([0, 255, 65_536, 69_999].map((row) => columns.at(row)[0])).toEqual(
    [0, 255, 65_536, 69_999].map((i) => `word ${i}`),
  );
});

test('fields that the schema does not name follow the others', () => {
  const schema = { kind: 'text', details: 'rest' };
  const values = [{ kind: 'a', attempts: 3, details: ['x'], constructor: 1 }, { kind: 'b' }];
  const columns = columnsIn(schema, packOf(schema, values));
  expect(JSON.stringify([columns.at(0), columns.at(1)])).toBe(JSON.stringify(values));
});

test('a damaged column is refused, and the others are not read for it', () => {
  const schema = { count: 'number', name: 'text' };
  const { name, size, unsaved } = packOf(schema, [{ count: 7, name: 'seven' }]);
  const folder = scratchFolder();
  unsaved[unsaved.lastIndexOf('seven')] ^= 1;
  fs.writeFileSync(path.join(folder, name), unsaved);
  const columns = columnsIn(schema, new Pack(name, size, { folder }));
  expect(columns.count.at(0)).toBe(7);
  expect(() => columns.name.at(0)).toThrow(PackError);
});

test('rows of several packs add up and group in order, and a sum of unknowns is unknown', () => {
  const schema = { name: 'text', usd: 'number' };
  const value = fc.record({ name: fc.constantFrom('a', 'b', null), usd: fc.option(fc.nat(1000), { freq: 2 }) });
  const sumOf = (values) => values.reduce((sum, { usd }) => (usd === null ? sum : sum + usd), null);
  fc.assert(
    fc.property(fc.array(fc.array(value, { maxLength: 40, size: 'max' }), { maxLength: 4 }), (packs) => {
      const rows = new Rows();
      for (const values of packs) rows.addAll(columnsIn(schema, packOf(schema, values)), [...values.keys()]);
      const all = packs.flat();
      const sums = [...rows.groupBy(({ name }, row) => name.at(row))].map(([name, group]) => [
        name,
        group.sum(({ usd }) => usd),
      ]);
      const names = [...new Set(all.map(({ name }) => name))];
      expect(sums).toEqual(names.map((name) => [name, sumOf(all.filter((each) => each.name === name))]));
      expect([...rows.having(({ usd }) => usd).values(({ usd }) => usd)]).toEqual(all.flatMap(({ usd }) => usd ?? []));
    }),
  );
});

test("a later pack's rollups, faults and removals stand, also once the packs are merged", () => {
  const rollup = (project, depth = 'details') => ({
    depth,
    rollup: { origin: { project }, buckets: [], trace: { threads: [] } },
  });
  const none = { depth: 'totals', rollup: null };
  const fault = { source: 'log', message: 'No.' };
  const old = rollup('old');
  const packs = [
    { kept: old, replaced: old, removed: old, broken: old, mended: { ...none, fault } },
    { replaced: rollup('between'), removed: none, broken: { ...none, fault } },
    { replaced: rollup('new', 'totals'), mended: rollup('new') },
    ...Array.from({ length: 6 }, (_, i) => ({ [`no session ${i}`]: none })),
  ].map((entries) => rollupPack(encodeRollups(Object.entries(entries).map(([key, entry]) => ({ key, ...entry })))));
  const merged = mergedRollups(packs);
  expect(merged).toHaveLength(1);
  for (const list of [packs, merged]) {
    const projects = [...rollupsIn(list)].map(([key, { origin }]) => [key, origin.project]);
    expect(Object.fromEntries(projects)).toEqual({ kept: 'old', replaced: 'new', mended: 'new' });
    expect(faultsIn(list)).toEqual([{ key: 'broken', hasTotals: false, ...fault }]);
    expect(lackingDetails(list).map(({ key }) => key)).toEqual(['replaced']);
  }
});
