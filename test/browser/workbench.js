import path from 'node:path';
import { expect, vi } from 'vitest';
import { ROOT } from '../../scripts/programs.mjs';

const PATIENCE_MS = 60_000;
const ATTEMPT = { timeout: 5000 };
const ROWS = '.monaco-list-rows > .monaco-list-row';

/** Repeats steps that a refresh, or the workbench's own start, can interrupt. */
const persist = (steps) => vi.waitFor(steps, { timeout: PATIENCE_MS, interval: 200 });

/** What a user can see and do in one window. Readers answer at once: wait for a value with `expect.poll`. */
export class Workbench {
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    this.statusItem = page.locator('[id="turnmeter.turnmeter.cost"]');
    /** The box of the open palette, list or question. Press keys on it: the report can take the focus at any moment. */
    this.input = page.locator('.quick-input-box input');
    /** The report panel's own document, which lies two frames deep. */
    this.panel = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  /** Returns once the extension has drawn its status bar item. */
  async open(url) {
    await this.page.goto(url);
    await this.statusItem.waitFor({ timeout: 3 * PATIENCE_MS });
  }

  async statusBar() {
    return (await this.statusItem.innerText()).trim();
  }

  panelText() {
    return this.panel.locator('body').innerText();
  }

  notifications() {
    return this.page.locator('.notification-list-item-message').allInnerTexts();
  }

  /** Presses a button of the notification with this text. */
  answer(text, button) {
    const notification = this.page.locator('.notification-list-item').filter({ hasText: text });
    return notification.getByRole('button', { name: button, exact: true }).click();
  }

  /** Answers the input box whose title or prompt has this text. */
  async enter(question, text) {
    await this.page.locator('.quick-input-widget').getByText(question).first().waitFor();
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  /** A further window, by default on the same folder, with an extension host of its own. */
  async another(folder) {
    const url = new URL(this.page.url());
    if (folder) url.searchParams.set('folder', folder);
    const window = new Workbench(await this.page.context().newPage());
    await window.open(url.href);
    return window;
  }

  screenshot(name) {
    return this.page.screenshot({ path: path.join(ROOT, `.cache/screenshots/${name}.png`) });
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Runs a command from the palette, by its full title. */
  command(title) {
    return persist(async () => {
      await this.page.keyboard.press('F1');
      await this.input.fill(`>${title}`, ATTEMPT);
      // Until the palette has marked the typed words, its rows are those of an earlier list, and about to be reused.
      await this.page.locator('.quick-input-list .highlight', { hasText: title }).first().click(ATTEMPT);
    });
  }

  /** An entry of the open quick pick. */
  choice(text) {
    return this.page.locator(`.quick-input-list ${ROWS}`).filter({ hasText: text }).first();
  }

  openSidebar() {
    const tab = this.page.getByRole('tab', { name: 'Turnmeter' }).and(this.page.locator('.activitybar *'));
    return persist(async () => {
      if ((await tab.getAttribute('aria-expanded', ATTEMPT)) !== 'true') await tab.click(ATTEMPT);
      await this.view('Usage').waitFor(ATTEMPT);
    });
  }

  view(name) {
    const title = this.page.locator('.pane-header .title', { hasText: name });
    return this.page.locator('.part.sidebar .pane').filter({ has: title });
  }

  /** The rows on screen as `label | description`, indented by two spaces a level. */
  rows(view) {
    return this.view(view)
      .locator(ROWS)
      .evaluateAll((rows) =>
        rows
          .sort((a, b) => a.dataset.index - b.dataset.index)
          .map((row) => {
            const parts = ['.label-name', '.label-description'].map((part) => row.querySelector(part)?.textContent);
            return '  '.repeat(row.ariaLevel - 1) + parts.filter(Boolean).join(' | ');
          }),
      );
  }

  row(view, text) {
    return this.view(view).locator(ROWS).filter({ hasText: text }).first();
  }

  collapse(view, text) {
    return persist(() => this.#turnTwistie(this.row(view, text), false));
  }

  /** Returns once the row's first child is drawn. Until then, a refresh that is under way can close the row again. */
  expand(view, text) {
    const row = this.row(view, text);
    return persist(async () => {
      await this.#turnTwistie(row, true);
      const { index, level } = await row.evaluate(
        ({ dataset, ariaLevel }) => ({ index: Number(dataset.index), level: Number(ariaLevel) }),
        null,
        ATTEMPT,
      );
      await this.view(view)
        .locator(`${ROWS}[data-index="${index + 1}"][aria-level="${level + 1}"]`)
        .waitFor(ATTEMPT);
    });
  }

  async #turnTwistie(row, isExpanded) {
    if ((await row.getAttribute('aria-expanded', ATTEMPT)) !== String(isExpanded))
      await row.locator('.monaco-tl-twistie').click(ATTEMPT);
    await row.and(this.page.locator(`[aria-expanded="${isExpanded}"]`)).waitFor(ATTEMPT);
  }

  /** Clicks one of the buttons that a row, or a view's title, shows under the pointer. */
  clickAction(owner, name) {
    return persist(async () => {
      await owner.hover(ATTEMPT);
      await owner.getByRole('button', { name, exact: true }).click(ATTEMPT);
    });
  }

  /** Points at something, and returns its hover's text and the texts of the links and icons in it. */
  hover(target) {
    // The hover of whatever was clicked last can come late, and in place of the target's. It comes only once.
    return persist(async () => {
      const [first, second] = [await this.#hoverOnce(target), await this.#hoverOnce(target)];
      expect(second).toEqual(first);
      return second;
    });
  }

  async #hoverOnce(target) {
    const hover = this.page.locator('.monaco-hover:visible').last();
    // An empty part of the title bar: its middle has a hover of its own.
    await this.page.mouse.move(200, 10);
    await hover.waitFor({ ...ATTEMPT, state: 'hidden' });
    await target.hover(ATTEMPT);
    const text = await hover.innerText(ATTEMPT);
    return { text, marks: await hover.locator('a, img, .codicon').allInnerTexts() };
  }
}
