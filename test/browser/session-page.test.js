import path from 'node:path';
import { expect, test } from 'vitest';
import { claudeSession } from '../editor/fixture.js';
import { START } from '../support/claude-log.js';
import { homeAt } from '../support/home.js';
import * as opencode from '../unit/readers/opencode-log.js';
import { DAY, GrowingLog } from '../unit/savings/support.js';
import { useEditor } from './harness.js';
import { panelOf, textOf } from './panel.js';

const LONG_NAME = 'the-storefront-and-its-checkout-service';

function growingLog(title, cwd) {
  const log = new GrowingLog(title, { model: 'claude-opus-5-6', cwd, day: (Date.now() - START) / DAY - 3 });
  log.records.push({ type: 'ai-title', aiTitle: title, sessionId: title });
  return log;
}

function saveLoopInDatabase(home) {
  const { reply, session, text, tool, user } = opencode;
  const failure = tool('bash', { command: 'make cart' }, { status: 'error', error: 'No rule for cart' });
  const attempts = [1, 2, 3].map((i) => reply(`msg_${i}`, i, [{ ...failure, callID: `call_${i}` }]));
  const messages = [user('msg_0', 0, text('Build it.')), ...attempts];
  opencode.store['version 1'](home, [session('ses_loop', messages, { title: 'In a database' })]);
}

const editor = useEditor({
  prepare({ home, workspace }) {
    const loop = claudeSession(home, { id: 'lines', cwd: workspace, title: 'In lines' });
    for (let attempt = 0; attempt < 3; attempt++) loop.failingCall();
    saveLoopInDatabase(homeAt(home));

    const silent = growingLog('Without text', workspace);
    silent.call({ ...silent.usageAt(140_000), content: [] });
    silent.wait(DAY).prompt();
    silent.call({ ...silent.usageAt(141_000, { cached: 0 }), content: [] }).saveIn(homeAt(home));

    const long = growingLog('Long', path.join(home, LONG_NAME)).growTo(350_000, 1000);
    long.call({ ...long.usageAt(351_000), model: 'claude-sonnet-4-6' }).saveIn(homeAt(home));
  },
});

const { button, choose, section, tab } = panelOf(editor);

async function diagnose(title) {
  await editor.window.command('Turnmeter: Diagnose session');
  await editor.window.choice(title).click();
  await editor.window.panel.getByRole('heading', { name: title, exact: true }).waitFor();
}

test('evidence offers its raw line in a log of lines, and not in a database', async () => {
  await diagnose('In lines');
  await textOf(section('Findings')).toMatch(/npm test[^]*Exit code 1/);
  expect(await button('Raw line').count()).toBeGreaterThan(0);

  await diagnose('In a database');
  await textOf(section('Findings')).toMatch(/make cart[^]*No rule for cart/);
  expect(await button('Raw line').count()).toBe(0);
});

test('evidence that has no text is not offered', async () => {
  await diagnose('Without text');
  await section('Findings').getByRole('button', { name: 'low-priority finding' }).click();
  const card = section('Findings').locator('.card', { hasText: 'Expired cache' });
  await textOf(card).not.toMatch(/the evidence|no text|Raw line/);
});

test("a headline's saving is not denied below it, and leads to the plan", async () => {
  await diagnose('Long');
  await textOf(editor.window.panel.locator('.headline')).toContain('one change would have saved');
  const dismiss = section('Findings').getByRole('button', { name: 'Dismiss this finding' });
  for (let left = await dismiss.count(); left > 0; left--) {
    await dismiss.first().click();
    await expect.poll(() => dismiss.count()).toBe(left - 1);
  }
  await textOf(section('Findings')).toContain('The saving above needs only the change that it names.');
  await button('Open the savings plan').click();
  await textOf(section('Plan')).toContain('Compact at');
});

test("the sessions' columns fit beside the sidebar, with a long project name and a filter's columns too", async () => {
  const hiddenWidth = () =>
    section('Sessions')
      .locator('.scroller')
      .evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth);
  await editor.window.openSidebar();
  await tab('Sessions');
  await textOf(section('Sessions')).toContain(LONG_NAME);
  expect(await hiddenWidth()).toBe(0);
  await editor.window.screenshot('session-columns');

  await choose('Model', 'claude-sonnet-4-6');
  await textOf(section('Sessions')).toMatch(/Cost in filter[^]*Waste in filter/);
  await editor.window.screenshot('session-columns-filtered');
  expect(await hiddenWidth()).toBe(0);
});
