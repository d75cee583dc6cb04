// One tour of the panel and the trees, in a window that has shown neither yet.
import { PANEL, timeOnScreen, viewNamed } from './screen.mjs';

const TABS = ['Sessions', 'Savings', 'Context', 'Models', 'Prompts'];
const TREES = ['Usage', 'Sessions', 'Savings'];

/** Milliseconds until each view stands still. */
export async function tour({ page, longSession }, probe) {
  const command = (...args) => probe('command', ...args);
  const inPanel = async (act, wanted) => (await timeOnScreen(page, PANEL, act, { wanted })).settled;
  const panel = page.frameLocator(PANEL[0]).frameLocator(PANEL[1]);
  async function closePanel() {
    await command('workbench.action.closeAllEditors');
    await page.locator(PANEL[0]).waitFor({ state: 'detached' });
  }

  /** The event is sent from within the page, as Playwright's own checks before a click take long. */
  const use = (control, choice) =>
    inPanel(() =>
      control.evaluate((element, label) => {
        const now = Date.now();
        if (label) element.selectedIndex = [...element.options].findIndex(({ text }) => text === label);
        element.dispatchEvent(new Event(label ? 'change' : 'click', { bubbles: true }));
        return now;
      }, choice),
    );

  // The first panel of any extension makes the editor set up its frames.
  await inPanel(() => probe('openEmptyPanel'), 'Empty');
  await closePanel();
  const empty = await inPanel(() => probe('openEmptyPanel'), 'Empty');
  await closePanel();

  const open = await inPanel(() => command('turnmeter.openReport'), 'Most expensive projects');
  const filter = await use(panel.getByRole('combobox', { name: 'Span' }), 'All time');
  const tabs = {};
  for (const name of TABS) tabs[name] = await use(panel.getByRole('navigation').getByRole('button', { name }));
  const row = { session: { key: longSession } };
  const diagnose = await inPanel(() => command('turnmeter.diagnoseSession', row), 'Timeline');
  await closePanel();

  const shown = await Promise.all(
    TREES.map((name, i) =>
      timeOnScreen(page, viewNamed(name), () => (i === 0 ? command('workbench.view.extension.turnmeter') : undefined)),
    ),
  );
  const trees = Object.fromEntries(TREES.map((name, i) => [name, shown[i].settled]));
  return { empty, open, filter, tabs, diagnose, trees };
}
