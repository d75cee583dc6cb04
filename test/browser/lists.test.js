import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.js';
import { useEditor } from './harness.js';
import { panelOf, textOf } from './panel.js';

const PROJECTS = 7;

/** Project `p1` has `b1` and costs $0.30, `p2` has `b2` and costs $0.60, and so on. `p1` also has a loop on `fix`. */
function prepare({ home, workspace }) {
  const logIn = (id, cwd, gitBranch) =>
    new ClaudeLog(id, { time: Date.now() - 3_600_000, cwd, gitBranch }).prompt(`Work on ${id}`);
  const logs = Array.from({ length: PROJECTS }, (_, i) =>
    logIn(`s${i + 1}`, `${home}/p${i + 1}`, `b${i + 1}`).call({ input: 100_000 * (i + 1), output: 0 }),
  );
  const loop = logIn('loop', `${home}/p1`, 'fix');
  for (let attempt = 0; attempt < 4; attempt++) loop.bash('make', { exit: 1, input: 100_000, output: 0 });
  const tall = logIn('tall', workspace, 'main').call({ input: 90_000 }).call({ input: 625_900 });
  for (const { file, records } of [...logs, loop, tall]) {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  }
}

const editor = useEditor({ prepare });
const { section, tab, choose, tile } = panelOf(editor);
const rowsIn = (name) => expect.poll(() => section(name).locator('tbody tr').count());
const body = () => editor.window.panel.locator('body');

test('the tables of the five most expensive export all their rows, and can show them', async () => {
  const { window, workspace } = editor;
  await window.command('Turnmeter: Open report');
  await rowsIn('Most expensive branches').toBe(5);
  await section('Most expensive branches').getByRole('button', { name: 'Export as CSV' }).click();
  await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  const file = path.join(workspace, 'turnmeter-most-expensive-by-branch.csv');
  await expect.poll(() => fs.readFileSync(file, 'utf8').trim().split('\n').length).toBe(1 + PROJECTS + 2);

  const counts = { projects: PROJECTS + 1, branches: PROJECTS + 2, sessions: PROJECTS + 2, turns: PROJECTS + 2 };
  for (const [name, count] of Object.entries(counts)) {
    await section(`Most expensive ${name}`).getByRole('button', { name: 'Show all' }).click();
    await rowsIn(`Most expensive ${name}`).toBe(count);
  }
  await window.screenshot('all-rows');
});

test("the branch control chooses a project's branch, and offers only the chosen project's", async () => {
  const branches = editor.window.panel.getByRole('combobox', { name: 'Branch' });
  await choose('Project', 'p1');
  await expect.poll(() => branches.locator('option').allInnerTexts()).toEqual(['All branches', 'fix', 'b1']);
  await choose('Branch', 'b1');
  await textOf(tile('Cost').first().locator('strong')).toBe('$0.30');
  await choose('Project', 'p2');
  await textOf(tile('Cost').first().locator('strong')).toBe('$0.60');

  await choose('Project', 'All projects');
  await choose('Branch', 'b3 (p3)');
  await textOf(tile('Cost').first().locator('strong')).toBe('$0.90');
  await editor.window.screenshot('branch-control');
});

test('an empty list names the filters that emptied it, and each can be removed there', async () => {
  await choose('Span', 'Yesterday');
  await textOf(body()).toContain('No sessions match “Yesterday”, “Project: p3” and “Branch: b3”.');
  await editor.window.screenshot('empty-list');
  await editor.window.panel.getByRole('button', { name: 'Yesterday. Remove this filter' }).click();
  await tab('Sessions');
  await section('Sessions').getByRole('searchbox').fill('zebra');
  await textOf(section('Sessions')).toContain('match “Search: zebra”');
  await section('Sessions').getByRole('button', { name: 'Search: zebra' }).click();
  await rowsIn('Sessions').toBe(1);

  await editor.window.panel.getByRole('button', { name: 'Clear the filters' }).click();
  await tab('Savings');
  await section('Waste by kind').getByRole('button', { name: 'Retry loop' }).click();
  await choose('Project', 'shop');
  await textOf(section('Causes')).toContain('No findings match “Retry loop” and “Project: shop”.');
  await editor.window.panel.getByRole('button', { name: 'Clear the filters' }).click();
});

test('a wide table keeps its first column in view', async () => {
  await tab('Sessions');
  await section('Sessions').getByRole('button', { name: 'Columns' }).click();
  for (const box of await section('Sessions').getByRole('group', { name: 'Columns' }).getByRole('checkbox').all())
    await box.check();
  const { scrolled, offset } = await section('Sessions')
    .locator('.scroller')
    .evaluate((scroller) => {
      scroller.scrollLeft = scroller.scrollWidth;
      const leftOf = (element) => element.getBoundingClientRect().left;
      return { scrolled: scroller.scrollLeft, offset: leftOf(scroller.querySelector('td')) - leftOf(scroller) };
    });
  await section('Sessions').locator('.scroller').scrollIntoViewIfNeeded();
  await editor.window.screenshot('wide-table');
  expect(scrolled).toBeGreaterThan(500);
  expect(Math.abs(offset)).toBeLessThan(1);
});

test("the timeline's top label doesn't lie on the round one below it", async () => {
  const drawn = await body().evaluateHandle(() => {
    const texts = [];
    const { prototype } = globalThis.CanvasRenderingContext2D;
    const { fillText } = prototype;
    prototype.fillText = function (text, ...place) {
      if (this.canvas.ariaLabel?.startsWith('Context per call')) texts.push(text);
      fillText.call(this, text, ...place);
    };
    return texts;
  });
  await editor.window.statusItem.click();
  await expect.poll(() => drawn.jsonValue()).toContain('600.0K');
  await editor.window.screenshot('timeline-labels');
  expect(await drawn.jsonValue()).not.toContain('625.9K');
});
