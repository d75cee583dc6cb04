import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Most } from '../../../src/io/assembly/layout';
import { hashText, idOf } from '../../../src/io/hash';
import { MOST_LINE_BYTES, scanLines } from '../../../src/io/json/lines';
import {
  boolean,
  either,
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
import { measureText, sizeOfValue } from '../../../src/io/measure';
import { parseIfJson } from '../../../src/readers/shared/json-values';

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
  // Runs of backslashes, and escapes, that lie across the scanner's blocks of 16 and 64 bytes.
  fc.string({ unit: fc.constantFrom(...'\\\\\\"n\n\ra'), maxLength: 200, size: 'max' }),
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

test('a value that is nearly an earlier one is not taken for it', () => {
  const texts = [
    '',
    'a',
    'ab',
    'a"b',
    'abcdefgh',
    'abcdefgi',
    'xbcdefgh',
    'same head, 1, same tail',
    'same head, 2, same tail',
  ];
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

test("lines of JSON's own pieces in any order are taken or refused as by JSON.parse", () => {
  const inValue = [
    ...'{}[],: \t"\\/-+.eEu019af\x01\x7fé',
    'true',
    'false',
    'null',
    '"s"',
    '"s":',
    '"\\u0073":',
    '\\u00e9',
  ];
  const pieces = fc.array(fc.constantFrom(...inValue), { maxLength: 6 }).map((parts) => parts.join(''));
  const place = fc.constantFrom(
    '{"n":$}',
    '{"other":[$]}',
    '{"s":"$"}',
    '{"s":"a",$1}',
    `{"s":"\\n${'a'.repeat(58)}$"}`,
  );
  fc.assert(
    fc.property(place, pieces, (template, inner) => {
      const line = template.replace('$', () => inner);
      const { records, skipped } = scan(`${line}\n`, shape);
      const parsed = parseIfJson(line);
      if (parsed === line) expect(skipped).toBe(1);
      else expect([skipped, records]).toEqual([0, [picked(parsed)]]);
    }),
    { numRuns: 10_000 },
  );
});

test('a line that is cut at any byte is noticed, and two records with no newline between are both read', () => {
  fc.assert(
    fc.property(record, record, spelling, fc.nat(), (first, second, spell, place) => {
      const [line, next] = [Buffer.from(spell(first)), Buffer.from(`${spell(second)}\n`)];
      const expected = [line, next].map((json) => picked(JSON.parse(json)));
      const cut = line.subarray(0, 1 + (place % (line.length - 1)));
      expect(scan(cut, shape)).toEqual({ offset: 0, skipped: 0, records: [] });
      expect(scan(Buffer.concat([cut, Buffer.from('\n'), next]), shape)).toMatchObject({
        skipped: 1,
        records: [expected[1]],
      });
      expect(scan(Buffer.concat([line, next]), shape)).toMatchObject({ skipped: 0, records: expected });
    }),
  );
});

test('of a key that comes twice, the last value counts', () => {
  expect(scan('{"s":"a","s":null,"n":"a","n":1,"inner":{"s":"a"},"inner":{}}', shape).records).toEqual([
    { n: 1, inner: {} },
  ]);
});

test('a span is what no other shape takes, but never null', () => {
  const mixed = object({ all: list(either(object({ s: string }), either(boolean, span))) });
  const describe = ({ all }) => all.map((item) => item.value?.() ?? item);
  const { records } = scan('{"all":[{"s":"a","b":1},true,null,-1.5,"text",[ 1 ]]}', mixed, describe);
  expect(records).toEqual([[{ s: 'a' }, true, -1.5, 'text', [1]]]);
});

const TEXT_AND_NAME = object({ text: span, name: id });

test("a text's lines are those of the decoded text", () => {
  const linesOf = ({ text: found }) => {
    const lines = [];
    found.eachLine(({ bytes }, start, end) => lines.push(JSON.parse(`"${bytes.toString('utf8', start, end)}"`)));
    return lines;
  };
  fc.assert(
    fc.property(text, spelling, (content, spell) => {
      const expected = content.split(/\r?\n/);
      if (content === '' || content.endsWith('\n')) expected.pop();
      expect(scan(spell({ text: content }), TEXT_AND_NAME, linesOf).records).toEqual([expected]);
    }),
    { numRuns: 300 },
  );
});

test('hashes are those that stores hold, at any length', () => {
  const texts = [0, 1, 3, 4, 7, 8, 13, 100, 300_000, 3_000_000].map((length) => 'añ\n'.repeat(length).slice(0, length));
  expect(texts.map(hashText)).toEqual([
    6084633231346612, 4217301826163599, 5315886631018054, 2236092035275258, 3669615985248992, 5235477961923014,
    4542428014503560, 2216539636379464, 5547603256007277, 2534856870009245,
  ]);
  expect(texts.map((content) => measureText(content).hash)).toEqual(texts.map((content) => hashText(content) | 0));
  expect(texts.map((content) => measureText(content).lines)).toEqual([0, 1, 1, 2, 3, 3, 5, 34, 100_000, 1_000_000]);
  expect([idOf(0, 0), idOf(2 ** 53 - 1, -1), idOf(-1.5, 'a', 2 ** 40)]).toEqual([
    4779737760307006, 4852493486914755, 8368721911430062,
  ]);
});

test("a text's size, lines, hash, start and id don't depend on its spelling", () => {
  fc.assert(
    fc.property(text, fc.nat(12), (content, reach) => {
      const measure = ({ text: found, name }) => {
        expect(content.startsWith(found.head(reach))).toBe(true);
        return { text: found.text(), bytes: found.bytes, lines: found.lines, hash: found.hash, name };
      };
      const [first, ...others] = SPELLINGS.map(
        (spell) => scan(spell({ text: content, name: content }), TEXT_AND_NAME, measure).records[0],
      );
      const lines = content === '' ? 0 : content.replace(/\n$/, '').split('\n').length;
      expect(first).toMatchObject({ text: content, bytes: Buffer.byteLength(content), lines, name: idOf(content) });
      expect(others).toEqual([first, first]);
    }),
  );
});

test('times are read as Date.parse reads them', () => {
  const timed = object({ at: time });
  const usual = fc
    .date({ min: new Date(-1e12), max: new Date(2e14), noInvalidDate: true })
    .map((date) => date.toISOString());
  const changed = fc
    .tuple(usual, fc.nat(23), fc.constantFrom(...'0123469x :'))
    .map(([iso, at, character]) => iso.slice(0, at) + character + iso.slice(at + 1));
  const odd = fc.constantFrom('2026-11-03T10:00:00+05:30', '2026-02-31T10:00:00.000Z', '2026-11-03T24:00:00.000Z', '');
  fc.assert(
    fc.property(fc.array(fc.oneof(usual, changed, odd), { minLength: 30 }), (times) => {
      const { records } = scan(times.map((at) => JSON.stringify({ at })).join('\n'), timed);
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
  const lines = [
    '{"type":"noise","a":1}',
    '{"type":"noise","a":"b',
    '{"type":"noise","a":{}',
    '{"type":"n\\u006fise"}{"type":"kept"}',
    '{"type":"noise"',
  ];
  const read = scan(lines.join('\n'), object({ type: typeOtherThan('noise') }));
  expect(read).toEqual({ offset: lines.join('\n').length - lines[4].length, skipped: 2, records: [{ type: 'kept' }] });
});

test('a line of many megabytes is read, and one past a limit costs only itself', () => {
  const long = JSON.stringify({ s: 'x'.repeat(20 << 20) });
  const deep = `{"list":${'['.repeat(Most.Depth * 1000)}${']'.repeat(Most.Depth * 1000)}}`;
  const crowded = `{"list":[${'"",'.repeat(Most.Tokens)}""]}`;
  const endless = Buffer.concat([Buffer.from('{"s":"'), Buffer.alloc(MOST_LINE_BYTES + 5, 'x'), Buffer.from('"}\n')]);
  const read = scan(
    Buffer.concat([Buffer.from(`${long}\n${deep}\n${crowded}\n`), endless, Buffer.from('{"s":"end"}\n')]),
    shape,
    ({ s }) => s.length,
  );
  expect(read).toMatchObject({ skipped: 3, records: [20 << 20, 3] });
});
