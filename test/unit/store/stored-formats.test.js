import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FORMAT } from '../../../src/store/manifest';
import { figuresOf } from '../../stores/figures';
import { scratchHome } from '../../support/home';

const formats = Array.from({ length: FORMAT }, (_, i) => i + 1);

test.each(formats)('a store of format %i opens whole, with no logs', async (format) => {
  const home = scratchHome();
  fs.cpSync(`test/stores/format-${format}`, home.store, { recursive: true });
  const expected = JSON.parse(fs.readFileSync(`test/stores/format-${format}.json`, 'utf8'));
  expect(await figuresOf(home.cli)).toEqual(expected);

  const { store, agents } = await home.ask('doctor');
  expect([...store.problems, ...agents.flatMap(({ problems }) => problems)]).toEqual([]);
  const { findings } = await home.ask('diagnose', { session: 'claude-code:checkout' });
  expect(findings.map(({ kind }) => kind)).toContain('retry-loop');
});

test.each(formats)(
  'a store of format %i counts nothing twice when its logs turn up in another place',
  async (format) => {
    const [home, clean] = [scratchHome(), scratchHome()];
    fs.cpSync(`test/stores/format-${format}`, home.store, { recursive: true });
    for (const one of [home, clean]) fs.cpSync('test/stores/home', one.path, { recursive: true });
    expect(await figuresOf(home.cli)).toEqual(await figuresOf(clean.cli));
  },
);
