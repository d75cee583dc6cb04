import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from '../../../src/format/csv';

test('null is an empty cell, and zero and false are not', () => {
  expect(toCsv(['a', 'b', 'c', 'd'], [[null, 0, false, true]])).toBe('a,b,c,d\n,0,false,true\n');
});

test('numbers keep their sign and their precision', () => {
  expect(toCsv(['usd'], new Set([[-1.5], [0.1033855]]))).toBe('usd\n-1.5\n0.1033855\n');
});

test('commas, quotes and line ends stay within their cell', () => {
  expect(toCsv(['title'], [['a, "b"\nc'], ['d\r=1']])).toBe('title\n"a, ""b""\nc"\n"d\r=1"\n');
});

test('no text starts a formula, in a heading or in a row', () => {
  fc.assert(
    fc.property(fc.constantFrom('=', '+', '-', '@', '\t', '\r'), fc.string(), (mark, rest) => {
      expect(toCsv([mark + rest], [])).toMatch(/^"?'/);
      expect(toCsv(['a'], [[mark + rest]])).toMatch(/^a\n"?'/);
    }),
  );
});
