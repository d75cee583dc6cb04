import { expect, test } from 'vitest';
import { contextMarkdown } from '../../../src/reports/context-table';
import { formatBytes, formatCost } from '../../../src/format/units';
import { ClaudeLog, START } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

async function diagnosisOf(log) {
  const home = scratchHome();
  return home.ask('diagnose', { session: log.saveIn(home).id });
}

test('the seventeen metrics', async () => {
  const log = new ClaudeLog()
    .prompt()
    .tool('Read', { file_path: '/work/shop/a.js' }, { cacheWrite: 400 })
    .bash("sed -n '1,9p' a.js && cat b.js", { cacheRead: 2000 })
    .bash('rg -n total src | head', { result: 'a.js:1:total\nb.js:2:total\n' })
    .tool('mcp__db__find', {}, { result: '[{"id":1},{"id":2},{"id":3}]' })
    .tool('mcp__db__explain', {}, { result: 'Some prose.' })
    .wait(600_000)
    .prompt()
    .tool(
      'Read',
      { file_path: '/gone' },
      { error: 'No such file', usage: { output_tokens_details: { thinking_tokens: 40 } } },
    );
  expect((await diagnosisOf(log)).session.metrics).toEqual({
    userMessages: 2,
    assistantMessages: 6,
    toolCalls: 6,
    distinctTools: 4,
    errors: 1,
    filesRead: 2,
    searches: 1,
    retrievedRows: 5,
    uncountedRetrievals: 1,
    inputTokens: 6000,
    outputTokens: 600,
    cacheReadTokens: 2000,
    cacheWriteTokens: 400,
    reasoningTokens: 40,
    totalTokens: 9000,
    costUsd: expect.closeTo(0.0291, 9),
    startedAt: new Date(START + 1000).toISOString(),
    durationMs: 613_000,
    activeMs: 12_000,
  });
});

test.each([
  ['nothing was asked for', (log) => log.call(), 0],
  ['nothing came back', (log) => log.tool('Grep', { pattern: 'x' }, { result: 'No matches found' }), 0],
  ["what came back can't be counted", (log) => log.tool('mcp__db__explain', {}, { result: 'Prose.' }), null],
])('retrieved rows when %s', async (_, act, rows) => {
  expect((await diagnosisOf(act(new ClaudeLog().prompt()))).session.metrics.retrievedRows).toBe(rows);
});

test('the context table counts UTF-8 bytes as the model saw them, and shows a result with no call', async () => {
  const log = new ClaudeLog()
    .prompt('é\n"')
    .tool('Read', { a: 'b' }, { result: '😀', toolUseResult: { file: { content: 'for display' } } });
  log
    .line('user', { message: { content: [{ type: 'tool_result', tool_use_id: 'lost', content: 'abc' }] } })
    .call({ text: 'Hi' });
  expect((await diagnosisOf(log)).context).toEqual([
    { kind: 'assistant', source: '', count: 1, bytes: 2 },
    { kind: 'tool_call', source: 'Read', count: 1, bytes: 9 },
    { kind: 'tool_result', source: '(unknown)', count: 1, bytes: 3 },
    { kind: 'tool_result', source: 'Read', count: 1, bytes: 4 },
    { kind: 'user', source: '', count: 1, bytes: 4 },
  ]);
});

test('the context table as Markdown', () => {
  expect(
    contextMarkdown([
      { kind: 'user', source: '', count: 2, bytes: 512 },
      { kind: 'tool_result', source: 'a|b', count: 10, bytes: 8397 },
    ]).split('\n'),
  ).toEqual([
    '| Kind        | Source | Count | Bytes |   % |',
    '|-------------|--------|------:|------:|----:|',
    '| user        |        |     2 | 512 B |  6% |',
    '| tool_result | a\\|b   |    10 | 8.2 K | 94% |',
    '| **Total**   |        | **12** | **8.7 K** |     |',
    '',
  ]);
  expect(contextMarkdown([{ kind: 'user', source: '', count: 1, bytes: 0 }])).toContain('|   0 B | — |');
  expect(contextMarkdown([])).toBe('No artifacts in this thread yet.');
  expect([1.5 * 2 ** 20, 2 * 2 ** 30, 2 ** 20 - 1].map(formatBytes)).toEqual(['1.5 MB', '2.0 GB', '1.0 MB']);
});

test('a cost that lacks calls shows as a lower bound, and an unknown one as a dash', () => {
  const costs = [
    [4.1, 0, 0],
    [4.1, 2, 0],
    [4.1, 0, 1],
    [null, 2, 0],
  ];
  expect(
    costs.map(([costUsd, unpricedCalls, partialCalls]) => formatCost({ costUsd, unpricedCalls, partialCalls })),
  ).toEqual(['$4.10', '≥ $4.10', '≥ $4.10', '—']);
});
