import { expect, test } from 'vitest';
import { PAGE_MESSAGE, parseRequest } from '../../../src/editor/panel/protocol';

const isAccepted = (message) => PAGE_MESSAGE.safeParse(message).success;

test('the page can ask only the queries meant for it', () => {
  const ask = (name) => ({ type: 'ask', id: 1, name, request: {} });
  expect(['overview', 'doctor', 'constructor'].map(ask).map(isAccepted)).toEqual([true, false, false]);
});

test('a request of the wrong shape is refused, and unknown fields are dropped', () => {
  expect(() => parseRequest('overview', { stackBy: 'colour' })).toThrow('stackBy');
  expect(() => parseRequest('excerpts', { places: [{ source: 1, position: 0 }] })).toThrow('source');
  expect(parseRequest('context', { filter: { since: '7d', extra: 1 } })).toEqual({ filter: { since: '7d' } });
});

test("an export's name cannot be a path", () => {
  const save = (name) => ({ type: 'exportCsv', name, header: ['a'], rows: [[null]] });
  expect(['waste-by-kind', '../notes'].map(save).map(isAccepted)).toEqual([true, false]);
});

test('the page names a change by its lever and value, and never a file or a folder', () => {
  const change = { type: 'applySaving', agent: 'codex', lever: 'compact-at', value: 150_000 };
  expect(PAGE_MESSAGE.parse({ ...change, folder: '/elsewhere', path: '/elsewhere/a.toml' })).toEqual(change);
  expect([{ ...change, value: { key: 1 } }, { type: 'undoSaving' }].map(isAccepted)).toEqual([false, false]);
  expect(parseRequest('savingsPlan', { folder: '/elsewhere' })).toEqual({});
});
