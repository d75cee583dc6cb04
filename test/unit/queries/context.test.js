import { expect, test } from 'vitest';
import { isBaselineRow } from '../../../src/analysis/context';
import { ClaudeLog } from '../../support/claude-log.js';
import { scratchHome } from '../../support/home.js';

const attach = (log, attachment) => log.line('attachment', { attachment });

function instructed(id, cwd) {
  const log = new ClaudeLog(id, { cwd });
  attach(log, {
    type: 'prompt_snapshot',
    systemPrompt: ['s'.repeat(800)],
    tools: [{ name: 'Read', schema: 't'.repeat(400) }],
  });
  attach(log, { type: 'instructions', files: [{ path: `${cwd}/CLAUDE.md`, content: 'c'.repeat(200) }] });
  attach(log, { type: 'nested_memory', path: `${cwd}/api/CLAUDE.md`, content: 'n'.repeat(80) });
  attach(log, { type: 'skill_listing', content: 'l'.repeat(40) });
  attach(log, { type: 'hook_additional_context', content: 'h'.repeat(20) });
  return log.prompt().call({ input: 1000 });
}

const instructionsIn = (rows) =>
  Object.fromEntries(rows.filter(({ kind }) => kind === 'instructions').map(({ source, bytes }) => [source, bytes]));

test('instructions are named, and those outside the baseline are what the timeline calls instructions', async () => {
  const home = scratchHome();
  const { key } = instructed('a', '/work/shop').saveIn(home);
  const { context, timelines, receipt } = await home.ask('diagnose', { session: key });
  expect(instructionsIn(context)).toEqual({
    '(system prompt)': 800,
    '(tool definitions)': 400,
    'CLAUDE.md': 200,
    'api/CLAUDE.md': 80,
    '(lists of skills, tools and agents)': 40,
    '(reminders and other additions)': 20,
  });
  expect(context.filter(isBaselineRow).map(({ bytes }) => bytes)).toEqual([800, 400]);
  expect(timelines[0].calls[0].context.instructions).toBe((200 + 80 + 40 + 20) / 4);
  expect(receipt.file.map(({ source }) => source)).toEqual(['(other)', 'CLAUDE.md', 'api/CLAUDE.md']);
});

test("over several projects, each file has its project's name", async () => {
  const home = scratchHome();
  for (const name of ['shop', 'blog']) instructed(name, `/work/${name}`).saveIn(home);
  const { rows } = await home.ask('context');
  expect(instructionsIn(rows)).toMatchObject({ 'shop/CLAUDE.md': 200, 'blog/CLAUDE.md': 200, '(system prompt)': 1600 });
});

test("under any filter, a receipt row's sessions add up to that row", async () => {
  const home = scratchHome();
  const haiku = { model: 'claude-haiku-4-5' };
  const read = (log, file, call) => log.tool('Read', { file_path: file }, { result: 'x'.repeat(400), ...call });
  const shop = read(instructed('a', '/work/shop'), '/work/shop/a.ts').call({ input: 1200 });
  read(
    shop
      .wait(2 * 86_400_000)
      .prompt()
      .bash('ls', haiku),
    '/work/shop/b.ts',
    haiku,
  )
    .call(haiku)
    .saveIn(home);
  // Its path within its project is the other's name in the receipt.
  read(instructed('b', '/work/blog'), '/work/blog/shop/a.ts').call({ input: 1200 }).saveIn(home);
  const { ask } = await home.engine();
  for (const filter of [{}, haiku, { since: '2026-11-04' }, { until: '2026-11-03' }, { project: 'blog' }])
    for (const by of ['tool', 'file', 'command'])
      for (const { source, costUsd } of (await ask('attribution', { filter, by })).rows) {
        const { sessions, rowCost } = await ask('sessionPage', { filter, focus: { by, source } });
        expect(sessions.reduce((sum, { selectedCostUsd }) => sum + selectedCostUsd, 0)).toBeCloseTo(costUsd, 12);
        expect(rowCost.costUsd).toBeCloseTo(costUsd, 12);
      }
});
