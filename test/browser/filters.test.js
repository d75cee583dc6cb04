import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.js';
import { useEditor } from './harness.js';

/** $0.30 on the default model. */
const CALL = { input: 100_000, output: 0 };

/** One turn: a loop that begins on main and ends on docs, a subagent on Haiku, and a last call with no price. */
function prepare({ home, workspace }) {
  const log = new ClaudeLog('moved', { time: Date.now() - 3_600_000, cwd: workspace }).prompt('Fix the build');
  for (const gitBranch of ['main', 'main', 'main', 'docs']) log.bash('make', { exit: 1, gitBranch, ...CALL });
  const options = { time: log.time, cwd: workspace, agentId: 'a', isSidechain: true, model: 'claude-haiku-4-5' };
  const subagent = new ClaudeLog('moved', options).prompt().call(CALL);
  log.call({ ...CALL, gitBranch: 'docs' }).call({ ...CALL, model: 'in-house-1' });
  for (const { file, records } of [log, subagent]) {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  }
}

const editor = useEditor({ prepare });

const tab = (name) => editor.window.panel.getByRole('navigation').getByRole('button', { name }).click();
const section = (name) => editor.window.panel.getByRole('region', { name, exact: true });
const tile = (label) => editor.window.panel.locator('.tile', { hasText: new RegExp(`^${label}`) }).locator('strong');
const textOf = (locator) => expect.poll(() => locator.innerText());

test('a lower bound keeps its mark on every tab', async () => {
  await editor.window.command('Turnmeter: Open report');
  await textOf(tile('Cost')).toBe('≥ $1.60');
  await textOf(tile('Waste')).toBe('≥ $1.20');
  await tab('Context');
  await textOf(section('Where the money went')).toMatch(/add up to ≥ \$1\.60\..*1 call has no known price/);
  await tab('Savings');
  await textOf(tile('Waste')).toBe('≥ $1.20');
});

test('a branch that a session left midway shows its own part on every tab', async () => {
  await tab('Overview');
  await section('Most expensive branches').getByRole('button', { name: 'docs' }).click();
  await textOf(section('Sessions').getByRole('status')).toContain('1 session, $0.60.');
  await tab('Savings');
  await textOf(tile('Waste')).toBe('$0.30');
  await textOf(tile('Share of cost')).toBe('50%');
  await tab('Models');
  await textOf(section('Models')).toMatch(/claude-sonnet-4-6[^]*\$0\.60/);
  await tab('Overview');
  await textOf(section('Most expensive sessions')).toMatch(/\$0\.30\s+\$0\.60/);
});

test('a model that only a subagent used has its cost on the Models tab', async () => {
  await editor.window.panel.getByRole('button', { name: 'Clear the filters' }).click();
  await editor.window.panel.getByRole('combobox', { name: 'Model' }).selectOption({ label: 'claude-haiku-4-5' });
  await textOf(tile('Cost')).toBe('$0.10');
  await tab('Models');
  await textOf(section('Models')).toMatch(/claude-haiku-4-5[^]*\$0\.10/);
});
