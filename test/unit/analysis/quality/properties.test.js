import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchHome } from '../../../support/home.js';
import { asked } from './support.js';

const STEPS = [
  (log) => log.prompt('fix it'),
  (log) => log.change(),
  (log) => log.change('a.ts', { error: 'No match.' }),
  (log) => log.red(),
  (log) => log.green(),
  (log) => log.read(),
  (log) => log.reply(),
  (log) => log.reply('Done.', { model: 'claude-haiku-4-5' }),
  (log) => log.interrupt(),
  (log) => log.apiError(),
  (log) => log.compact('auto'),
  (log) => log.wait(9 * 3_600_000),
];

const sum = (rows, field) => rows.reduce((all, row) => all + row[field], 0);

test("any session's turns add up to its cost, its penalties to its score, and its rows to its counts", async () => {
  const stories = fc.array(fc.nat(STEPS.length - 1), { maxLength: 40, size: 'max' });
  const property = fc.asyncProperty(stories, async (steps) => {
    const home = scratchHome();
    const log = steps.reduce((story, step) => STEPS[step](story), asked().read(3)).saveIn(home);
    const { ask } = await home.engine();
    const { session, turns, health } = await ask('diagnose', { session: log.key });
    expect(sum(turns, 'costUsd')).toBeCloseTo(session.cost.costUsd, 9);
    expect(session.score).toBe(Math.max(0, 100 - sum(health.penalties, 'points')));
    for (const by of ['day', 'model']) {
      const { rows } = await ask('summaryWithQuality', { by });
      expect([sum(rows, 'editTurns'), sum(rows, 'oneShotTurns')]).toEqual([session.editTurns, session.oneShotTurns]);
    }
    const { models, activities } = await ask('compare', {});
    expect([sum(models, 'turns'), sum(activities, 'turns')]).toEqual([turns.length, turns.length]);
  });
  await fc.assert(property, { numRuns: 30 });
});
