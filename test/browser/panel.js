import fs from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from 'vitest';

export const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const textOf = (locator) => expect.poll(() => locator.innerText());

/** What a user can see and do in the report panel of this editor. */
export function panelOf(editor) {
  const section = (name) => editor.window.panel.getByRole('region', { name, exact: true });
  return {
    section,
    button: (name) => editor.window.panel.getByRole('button', { name, exact: true }),
    tab: (name) => editor.window.panel.getByRole('navigation').getByRole('button', { name }).click(),
    tile: (label) => editor.window.panel.locator('.tile', { hasText: new RegExp(`^${label}`) }),
    choose: (name, label) => editor.window.panel.getByRole('combobox', { name }).selectOption({ label }),
    column: (name, index) =>
      expect.poll(() =>
        section(name)
          .locator(`td:nth-child(${index + 1})`)
          .allInnerTexts(),
      ),
    async expectAccessible() {
      const body = editor.window.panel.locator('body');
      const frame = await (await body.elementHandle()).ownerFrame();
      await frame.evaluate(AXE);
      const { violations } = await frame.evaluate(() => globalThis.axe.run());
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
    },
  };
}
