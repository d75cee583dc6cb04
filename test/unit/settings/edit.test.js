import fs from 'node:fs';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withSetting } from '../../../src/settings/edit';
import { scratchHome } from '../../support/home.js';
import { share } from '../limits/support.js';

test("commands keep the user's comments and layout", async () => {
  const home = scratchHome();
  const file = share(
    home,
    `// Agreed in May
{
    "budgets": {
        "day": 10, // a slow day
        "week": 50,
        "month": 200 // the most
    },
    "prices": [
        // Our own
        { "model": "a", "input": 1, "output": 2 },
        { "model": "b", "input": 3, "output": 4 }, // a guess
    ],
}
`,
  );
  await home.cli('limits', 'budget', 'day', '20');
  await home.cli('limits', 'budget', 'week', 'none');
  await home.cli('limits', 'budget', 'session', '5');
  await home.cli('prices', 'set', 'a', '--input', '1.5', '--output', '2');
  expect(fs.readFileSync(file, 'utf8')).toBe(`// Agreed in May
{
    "budgets": {
        "day": 20, // a slow day
        "month": 200, // the most
        "session": 5
    },
    "prices": [
        // Our own
        { "model": "a", "input": 1.5, "output": 2 },
        { "model": "b", "input": 3, "output": 4 }, // a guess
    ],
}
`);
});

test('a new file is laid out as JSON usually is', () => {
  const text = withSetting(withSetting('', 'budgets', { day: 1 }), 'homes', ['/a']);
  expect(text).toBe(`${JSON.stringify({ budgets: { day: 1 }, homes: ['/a'] }, null, 2)}\n`);
});

const entry = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.nat(2), { noNullPrototype: true });
const setting = fc.record({ list: fc.array(entry, { maxLength: 4 }), fields: entry }, { noNullPrototype: true });
const gap = fc.constantFrom('', '', ' ', '\n', '\n  ', '/* #, */', ' // #]\n');

test('whatever the layout, an edit gives the wanted value and loses no comment', () => {
  const [gaps, wanted] = [fc.infiniteStream(gap), fc.option(setting, { nil: undefined })];
  fc.assert(
    fc.property(setting, wanted, gaps, fc.boolean(), fc.boolean(), (before, after, between, hasCommas, isWindows) => {
      let count = 0;
      const json = JSON.stringify({ other: 1, setting: before });
      const text = (hasCommas ? json.replace(/(?<![[{])[\]}]/g, ',$&') : json)
        .replace(/[[\]{},:]/g, (mark) => between.next().value + mark + between.next().value)
        .replaceAll('#', () => `note${count++}`)
        .replaceAll('\n', isWindows ? '\r\n' : '\n');
      const edited = withSetting(text, 'setting', after);
      const errors = [];
      expect([parse(edited, errors, { allowTrailingComma: true }), errors]).toEqual([{ other: 1, setting: after }, []]);
      expect(edited.match(/note\d+/g)).toEqual(text.match(/note\d+/g));
    }),
    { numRuns: 500 },
  );
});
