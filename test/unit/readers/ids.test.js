import { describe, expect, test } from 'vitest';
import { isVendorId, looksUnique, toolCallId, toolResultId } from '../../../src/readers/shared/ids';

const UNIQUE = 'toolu_01Hq7Za4y8fVUwSR2CXUb3Nd';

describe('an id', () => {
  test.each([
    UNIQUE,
    'call_AbCdEfGhIjKlMnOpQrStUvWx',
    'toolu_9531985d',
    'gen-1786528800-Xk3vPq',
    '6513270e-269e-4d37-b2a7-4de452e6b438',
    'read_file-1786528800123-0',
  ])('%s looks unique', (id) => expect(looksUnique(id)).toBe(true));

  test.each([
    undefined,
    '',
    'relay',
    'msg_1',
    'chatcmpl-742',
    'call_0_12',
    'msg_000000000000000000000007',
    'functions.AskUserQuestion:0',
    'functions.mcp__context7__resolveLibraryIdentifier:12',
  ])('%s does not', (id) => expect(looksUnique(id)).toBe(false));

  test.each([
    [UNIQUE, true],
    ['msg_bdrk_01Hq7Za4y8fVUwSR2CXUb3Nd', true],
    ['toolu_vrtx_01Hq7Za4y8fVUwSR2CXUb3Nd', true],
    ['call_AbCdEfGhIjKlMnOpQrStUvWx', true],
    ['resp_7f3a9c21b4d5e6f708192a3b', true],
    ['call_k2j9x7q1m4n6b5v0c8z3a8f1', false],
    ['chatcmpl-7f3a9c21b4d5e6f708192a3b', false],
    ['msg_7f3a9c21b4d5e6f708192a3b', false],
  ])("%s is a vendor's: %s", (id, expected) => expect(isVendorId(id)).toBe(expected));
});

describe.each([UNIQUE, 'call_0', undefined])('tool calls that all have the id %s', (logged) => {
  const call = (recent, place, batch = 1) => toolCallId(recent, logged, { thread: '', batch, place });
  const result = (recent) => toolResultId(recent, logged, '');

  test('are told apart, and answered in order', () => {
    const recent = [];
    const ids = [1, 2, 3].map((place) => call(recent, place));
    expect(new Set(ids).size).toBe(3);
    expect(ids.map(() => result(recent))).toEqual(ids);
  });

  test('count once when one is logged again', () => {
    const recent = [];
    expect(call(recent, 1)).toBe(call(recent, 1));
  });

  test('leave an abandoned call without a result', () => {
    const recent = [];
    call(recent, 1, 1);
    const later = call(recent, 2, 2);
    expect(result(recent)).toBe(later);
  });
});

test('many parallel calls find their results, and few are remembered afterwards', () => {
  const recent = [];
  const names = Array.from({ length: 20 }, (_, i) => `call_${i}`);
  const ids = names.map((name) => toolCallId(recent, name, { thread: '', batch: 1, place: 1 }));
  expect(names.toReversed().map((name) => toolResultId(recent, name, ''))).toEqual(ids.toReversed());
  toolCallId(recent, UNIQUE, { thread: '', batch: 2, place: 2 });
  expect(recent).toHaveLength(3);
});
