import { expect, test } from 'vitest';
import { plainLine, plainLines } from '../../../src/format/text';

test('a line break and the spaces around it become one space, and other spaces stay', () => {
  expect(plainLine('a \r\n\t b  c\u202e')).toBe('a b  c\\u202e');
  const wide = `a${' '.repeat(1e6)}b`;
  expect(plainLine(wide) === wide).toBe(true);
});

test('JSON with its control characters escaped means the same', () => {
  const value = { title: 'a\n\x1b\x7f\x9b\u2028\\' };
  const shown = plainLines(`${JSON.stringify(value)}\n`);
  expect(shown).toMatch(/^[ -~]*\n$/);
  expect(JSON.parse(shown)).toEqual(value);
});
