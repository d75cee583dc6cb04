import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { VSIX } from './harness.js';

const { readZip } = createRequire(import.meta.url)('@vscode/vsce/out/zip');

const DOCUMENTS = /^(package\.json|(readme|changelog)\.md|license(\.txt)?)$/i;

test('the .vsix holds only what runs, with the licences of what it bundles', async () => {
  const entries = await readZip(VSIX, (name) => name.startsWith('extension/'));
  const names = [...entries.keys()].map((name) => name.slice('extension/'.length));
  expect(names.filter((name) => !/^dist\/[^/]+$/.test(name) && !DOCUMENTS.test(name)).sort()).toEqual([
    'media/activity-bar.svg',
    'media/icon.png',
    'media/turnmeter.schema.json',
    ...['agents', 'change', 'cost', 'why'].map((step) => `media/walkthrough/${step}.md`),
  ]);
  const notices = String(entries.get('extension/dist/third-party-notices.txt'));
  for (const name of ['chart.js', 'sql.js', '@pydantic/genai-prices']) expect(notices).toContain(`\n${name} `);
  expect(notices).toContain('Permission is hereby granted');
});
