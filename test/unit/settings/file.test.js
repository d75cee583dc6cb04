import fs from 'node:fs';
import path from 'node:path';
import * as prettier from 'prettier';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { readSettings, settingProblems } from '../../../src/settings';
import { settingsSchema } from '../../../src/settings/schema';
import { scratchHome } from '../../support/home.js';

function storeWith(content) {
  const { store } = scratchHome();
  fs.mkdirSync(store, { recursive: true });
  fs.writeFileSync(path.join(store, 'turnmeter.json'), content);
  return store;
}

const TYPED = '// Mine\r\n{\r\n  "budgets": { "day": 20, /* for now */ },\r\n}\r\n';

test.each([
  ['comments and trailing commas', TYPED],
  ['a byte-order mark', `\uFEFF${TYPED}`],
  ['UTF-16', Buffer.from(`\uFEFF${TYPED}`, 'utf16le')],
  ['a $schema', '{ "$schema": "./schema.json", "budgets": { "day": 20 } }'],
])('a file with %s is read like a plain one', (_, content) => {
  const store = storeWith(content);
  expect([readSettings(store).budgets, settingProblems(store)]).toEqual([{ day: 20 }, []]);
});

test.each([' \n', '// Nothing yet'])('%j holds no settings and no mistake', (text) => {
  const store = storeWith(text);
  expect([readSettings(store), settingProblems(store)]).toEqual([readSettings(null), []]);
});

test.each([
  ['"budget": { "day": 20 }', 'budget is not a setting. Did you mean "budgets"?'],
  ['"priceUpdates": { "dayly": true }', 'priceUpdates.dayly is not a setting. Did you mean "daily"?'],
  ['"tierModels": { "acme": { "hihg": "x" } }', 'tierModels.acme.hihg is not a setting. Did you mean "high"?'],
  ['"judges": [{ "modle": "x" }]', 'judges[0].modle is not a setting. Did you mean "model"?'],
  ['"prices": [{ "model": "x", "input": 1 }]', 'prices[0].output takes dollars per million tokens, and is missing.'],
  ['"timeZone": "Mars"', 'timeZone takes a time zone such as Europe/Berlin, not "Mars".'],
  ['"neverJudge": ["shop"]', 'neverJudge repeats an earlier key.'],
])('%s is told with its line, and the rest applies', (line, reason) => {
  const store = storeWith(`{\n  "neverJudge": ["shop"],\n  ${line}\n}`);
  expect(settingProblems(store).map(({ fault }) => fault)).toEqual([expect.stringContaining(`line 3, ${reason}`)]);
  const { neverJudge, judges, prices, timeZone } = readSettings(store);
  expect([neverJudge, judges, prices, timeZone]).toEqual([['shop'], [], [], undefined]);
});

test('every unknown key is told', () => {
  const store = storeWith('{ "plan": [], "budgets": { "daily": 1, "weekly": 2, "month": 3 } }');
  expect(settingProblems(store).map(({ nearestKey }) => nearestKey)).toEqual(['day', 'week', 'plans']);
  expect(readSettings(store).budgets).toEqual({ month: 3 });
});

test.each([
  ['{\n  "budgets": {},\n  "plans" []\n}', "line 3, the JSON can't be read: colon expected."],
  ['{\r\n  "homes": ["C:\\Users\\me"]\r\n}', "line 2, the JSON can't be read: invalid escape character."],
  ['\n[]', 'line 2, the settings must be a JSON object'],
])('the syntax error in %j names its line', (text, fault) => {
  expect(settingProblems(storeWith(text))).toMatchObject([{ name: null, fault: expect.stringContaining(fault) }]);
});

// After a change to the schema, `npx vitest run test/unit/settings -u` writes the file anew.
test("the editor's JSON schema is the one that checks the file", async () => {
  const file = path.resolve('media/turnmeter.schema.json');
  const schema = {
    title: "Turnmeter's settings, shared by every window and the command line",
    allowComments: true,
    allowTrailingCommas: true,
    ...z.toJSONSchema(settingsSchema([]), { target: 'draft-7' }),
  };
  const style = { ...(await prettier.resolveConfig(file)), filepath: file };
  await expect(await prettier.format(JSON.stringify(schema), style)).toMatchFileSnapshot(file);
});
