import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS, MINUTE_MS } from '../../src/model/calendar';
import { writeSampleHome } from '../../src/sample';
import { scratchHome } from '../support/home';

function sampleHome(now) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-test-'));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  writeSampleHome(home, now);
  return home;
}

const logsIn = (home) =>
  fs
    .readdirSync(home, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .map((name) => fs.readFileSync(path.join(home, name), 'utf8'));

test('the same moment gives the same logs', () => {
  const now = Date.parse('2026-11-10T15:00Z');
  expect(logsIn(sampleHome(now))).toEqual(logsIn(sampleHome(now)));
});

test.each(['2026-11-10T00:01Z', '2026-11-15T23:59Z'])('at %s they span three weeks, and end minutes ago', (moment) => {
  const now = Date.parse(moment);
  const times = logsIn(sampleHome(now))
    .flatMap((log) => log.trimEnd().split('\n'))
    .flatMap((line) => Date.parse(JSON.parse(line).timestamp) || []);
  expect((now - Math.min(...times)) / DAY_MS).toBeGreaterThan(18);
  expect((now - Math.min(...times)) / DAY_MS).toBeLessThan(22);
  expect(Math.round((now - Math.max(...times)) / MINUTE_MS)).toBe(2);
});

test('its plan has a cap and a newer model', async () => {
  const [home, now] = [scratchHome(), Date.parse('2026-11-10T15:00Z')];
  writeSampleHome(home.path, now);
  const { changes } = await home.ask('savingsPlan', {}, { now });
  expect(changes.map(({ lever }) => lever)).toEqual(['compact-at', 'newer-model']);
});

test('each pull request has commits', async () => {
  const home = scratchHome();
  writeSampleHome(home.path, Date.parse('2026-11-10T15:00Z'));
  const { rows } = await home.ask('summary', { by: 'pr' });
  expect(rows.length).toBeGreaterThan(1);
  expect(rows.filter(({ commits }) => commits === 0).map(({ key }) => key)).toEqual(['(none)']);
});
