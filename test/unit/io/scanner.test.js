import fc from 'fast-check';
import { expect, test } from 'vitest';
import { idOf } from '../../../src/io/hash';
import { MOST_LINE_BYTES, scanLines } from '../../../src/io/json/lines';
import { MOST_DEPTH } from '../../../src/io/json/scanner';
import {
  boolean,
  entries,
  id,
  list,
  number,
  object,
  span,
  string,
  time,
  typeOtherThan,
} from '../../../src/io/json/shape';
import { sizeOfValue } from '../../../src/io/measure';

function scan(content, shape, keep = (record) => record, step = Infinity) {
  const bytes = Buffer.from(content);
  const records = [];
  let at = 0;
  const pull = (into, offset, length) => {
    const got = bytes.copy(into, offset, at, Math.min(bytes.length, at + Math.min(length, step)));
    at += got;
    return got;
  };
  return { ...scanLines(pull, 0, shape, (record) => records.push(keep(record)) > 0), records };
}

const text = fc.oneof(
  fc.string({ unit: 'grapheme' }),
  fc.string({ unit: fc.constantFrom(...'a"\\/\n\r\t\0né😀'), maxLength: 40 }),
);
const key = fc.oneof(
  fc.constantFrom('s', 'n', 'b', 'list', 'inner', 'map'),
  text.filter((name) => name !== '__proto__'),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.integer(),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.boolean(),
    fc.constant(null),
    fc.array(tie('value')),
    fc.dictionary(key, tie('value')),
  ),
}));
const record = fc.dictionary(key, value);

/** The same JSON as other writers spell it. */
const SPELLINGS = [
  (json) => JSON.stringify(json),
  (json) => JSON.stringify(json, null, '\t').replaceAll('\n', ' '),
  (json) =>
    JSON.stringify(json)
      .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .replaceAll('/', '\\/'),
];
const spelling = fc.constantFrom(...SPELLINGS);

const shape = object({
  s: string,
  n: number,
  b: boolean,
  list: list(string),
  inner: object({ s: string }),
  map: entries(number),
});
const isObject = (json) => typeof json === 'object' && json !== null && !Array.isArray(json);
const only = (type, json) => (typeof json === type ? json : undefined);
const picked = (json) => ({
  s: only('string', json.s),
  n: only('number', json.n),
  b: only('boolean', json.b),
  list: Array.isArray(json.list) ? json.list.filter((item) => typeof item === 'string') : undefined,
  inner: isObject(json.inner) ? { s: only('string', json.inner.s) } : undefined,
  map: isObject(json.map) ? Object.entries(json.map).filter(([, item]) => typeof item === 'number') : undefined,
});

test('picks what JSON.parse gives, however the JSON is spelled and however it arrives', () => {
  fc.assert(
    fc.property(
      fc.array(record, { maxLength: 4 }),
      spelling,
      fc.constantFrom('\n', '\r\n', '\n\n'),
      fc.integer({ min: 1, max: 300 }),
      (records, spell, ending, step) => {
        const lines = records.map(spell);
        const read = scan(`\ufeff${lines.join(ending)}`, shape, undefined, step);
        expect(read.skipped).toBe(0);
        expect(read.records).toEqual(lines.map((line) => picked(JSON.parse(line))));
      },
    ),
    { numRuns: 300 },
  );
});

test('a value that is nearly the last one under its key is not taken for it', () => {
  const texts = ['', 'a', 'ab', 'a"b', 'abcdefgh', 'abcdefgi', 'xbcdefgh'];
  const nearlyAlike = fc.constantFrom(...texts, 1, 12, 123, 1.5, true, null, [], ['a'], { s: 'a' }, { s: 'a', n: 1 });
  const line = fc.dictionary(fc.constantFrom('s', 'n', 'list', 'inner', 'map', 'other'), nearlyAlike, { minKeys: 3 });
  fc.assert(
    fc.property(
      fc.array(line, { minLength: 10 }),
      spelling,
      fc.integer({ min: 30, max: 900 }),
      (records, spell, step) => {
        const content = records.map(spell).join('\n');
        expect(scan(content, shape, undefined, step).records).toEqual(records.map(picked));
        expect(scan(content, span, ({ bytes }) => bytes, step).records).toEqual(
          records.map((json) => sizeOfValue(json)),
        );
      },
    ),
    { numRuns: 200 },
  );
});

test('a damaged line gives a record only if JSON.parse takes it, and never costs the next line', () => {
  fc.assert(
    fc.property(
      record,
      fc.nat(),
      fc.nat(3),
      fc.constantFrom('', ...'"\\{[],:-.e0u \0'),
      (json, place, cut, inserted) => {
        const whole = JSON.stringify(json);
        const at = 1 + (place % (whole.length - 1));
        const line = Buffer.from(whole.slice(0, at) + inserted + whole.slice(at + cut)).toString();
        const { records, skipped } = scan(`${line}\n{"s":"next"}\n`, span, (found) => found.value());
        expect(records.at(-1)).toEqual({ s: 'next' });
        let parsed;
        try {
          parsed = JSON.parse(line);
        } catch {
          return void expect(skipped).toBe(1);
        }
        expect([skipped, records[0]]).toEqual([0, parsed]);
      },
    ),
    { numRuns: 1500 },
  );
});

test("a text's size, lines, hash, start and id don't depend on its spelling", () => {
  fc.assert(
    fc.property(text, fc.nat(12), (content, reach) => {
      const measure = ({ text: found, name }) => {
        expect(content.startsWith(found.head(reach))).toBe(true);
        return { text: found.text(), bytes: found.bytes, lines: found.lines, hash: found.hash, name };
      };
      const [first, ...others] = SPELLINGS.map(
        (spell) => scan(spell({ text: content, name: content }), object({ text: span, name: id }), measure).records[0],
      );
      const lines = content === '' ? 0 : content.replace(/\n$/, '').split('\n').length;
      expect(first).toMatchObject({ text: content, bytes: Buffer.byteLength(content), lines, name: idOf(content) });
      expect(others).toEqual([first, first]);
    }),
  );
});

test('times are read as Date.parse reads them', () => {
  fc.assert(
    fc.property(fc.array(fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true })), (dates) => {
      const times = [
        ...dates.map((date) => date.toISOString()),
        '2026-11-03T10:00:00+05:30',
        '2026-11-03T10:00:7x.000Z',
      ];
      const { records } = scan(times.map((at) => JSON.stringify({ at })).join('\n'), object({ at: time }));
      expect(records.map(({ at }) => at ?? NaN)).toEqual(times.map(Date.parse));
    }),
  );
});

test('similar ids get different hashes', () => {
  const ids = new Set();
  for (let i = 0; i < 100_000; i++)
    ids
      .add(idOf(`msg_${i}`))
      .add(idOf(idOf('turn'), i))
      .add(idOf(i, 7, 'x'));
  expect(ids.size).toBe(300_000);
});

test('a last line waits until it is whole', () => {
  expect(scan('{"s":"a"}\n{"s":"b', shape)).toMatchObject({ offset: 10, skipped: 0, records: [{ s: 'a' }] });
  expect(scan('{"s":"a"}\n{"s":"b"}', shape)).toMatchObject({ offset: 19, records: [{ s: 'a' }, { s: 'b' }] });
});

test('an unwanted record is passed over, and counted if it is cut short', () => {
  const read = scan(
    '{"type":"noise","a":1}\n{"type":"noise","a":"b\n{"type":"kept"}\n{"type":"noise"',
    object({ type: typeOtherThan('noise') }),
  );
  expect(read).toEqual({ offset: 62, skipped: 1, records: [{ type: 'kept' }] });
});

test('a line of many megabytes is read, and one past a limit costs only itself', () => {
  const long = JSON.stringify({ s: 'x'.repeat(20 << 20) });
  const deep = `{"list":${'['.repeat(MOST_DEPTH * 1000)}${']'.repeat(MOST_DEPTH * 1000)}}`;
  const endless = Buffer.concat([Buffer.from('{"s":"'), Buffer.alloc(MOST_LINE_BYTES + 5, 'x'), Buffer.from('"}\n')]);
  const read = scan(
    Buffer.concat([Buffer.from(`${long}\n${deep}\n`), endless, Buffer.from('{"s":"end"}\n')]),
    shape,
    ({ s }) => s.length,
  );
  expect(read).toMatchObject({ skipped: 2, records: [20 << 20, 3] });
});
