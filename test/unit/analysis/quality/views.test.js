import { expect, test } from 'vitest';
import { diagnosisMarkdown } from '../../../../src/reports/diagnosis';
import { formatCostAndCredits } from '../../../../src/reports/metrics';
import { scratchHome } from '../../../support/home.js';
import { asked, diagnose, Story } from './support.js';

/** Two sessions: one with a retry loop and a verified edit, and one that was interrupted. */
function twoSessions() {
  const home = scratchHome();
  new Story('cart').prompt('Fix the cart').red().red().red().change().green().reply().saveIn(home);
  new Story('feed').prompt('Add a feed').reply().prompt('Look around').read(2).interrupt().saveIn(home);
  return home;
}

test('credits show beside dollars only where the vendor billed any', () => {
  const cost = (creditsUsd) => ({ cost: { costUsd: 4.12, creditsUsd, unpricedCalls: 0, partialCalls: 0 } });
  expect([4.12, 0.004, null].map(cost).map(formatCostAndCredits)).toEqual([
    '$4.12 (412 credits)',
    '$4.12 (0.4 credits)',
    '$4.12',
  ]);
});

test('a diagnosis lists each skill once a use, and hooks by their event', async () => {
  const body = 'Base directory for this skill: /work/shop/.claude/skills/deploy\n\nSteps.';
  const log = asked().tool('Skill', { skill: 'deploy' });
  log.prompt(body, { isMeta: true, sourceToolUseID: log.records.at(-1).message.content[0].tool_use_id });
  for (const durationMs of [40, 60])
    log.line('attachment', { attachment: { type: 'hook_success', hookEvent: 'Stop', durationMs } });
  const diagnosis = await diagnose(log.reply());
  expect(diagnosis.skills).toEqual([{ name: 'deploy', uses: 1, bytes: body.length }]);
  expect(diagnosis.hooks).toEqual([{ event: 'Stop', runs: 2, durationMs: 100 }]);
  expect(diagnosisMarkdown(diagnosis)).toContain('| Stop | 2 | 100ms |');
});

test('the quality signals outlive the log, and only the prompts go with it', async () => {
  const home = twoSessions();
  const request = { session: 'claude-code:feed' };
  const before = await home.ask('diagnose', request);
  expect(await home.ask('openings', request)).toEqual(['Add a feed', 'Look around']);
  home.remove('.claude');
  const after = await home.ask('diagnose', request);
  expect([after.session.reason, after.session.grade, after.turns]).toEqual(['interrupted', 'B', before.turns]);
  expect(await home.ask('openings', request)).toEqual([null, null]);
});

test("the overview's outcomes and the receipt's rows lead to their sessions", async () => {
  const home = twoSessions();
  const { quality, turns } = await home.ask('overview', { stackBy: 'model' });
  expect(quality.outcomes).toEqual({ completed: 1, abandoned: 1, errored: 0, unknown: 0 });
  expect(turns.map(({ title, turn }) => `${title} ${turn}`)).toEqual([
    'Fix the cart 0',
    'Add a feed 1',
    'Add a feed 0',
  ]);

  const behind = async (focus) => (await home.ask('sessionPage', { focus })).sessions;
  const { rows } = await home.ask('attribution', { by: 'command' });
  expect(await behind({ outcome: 'abandoned' })).toMatchObject([{ id: 'feed' }]);
  expect(await behind({ by: 'command', source: 'npm test' })).toMatchObject([
    { id: 'cart', selectedCostUsd: rows.find(({ source }) => source === 'npm test').costUsd },
  ]);
});

test('projects of one name are told apart', async () => {
  const home = scratchHome();
  for (const cwd of ['/a/shop', '/b/shop', '/b/blog'])
    new Story(cwd.replaceAll('/', ''), { cwd }).prompt().reply().saveIn(home);
  expect((await home.ask('choices')).project.map(({ name }) => name)).toEqual(['a/shop', 'blog', 'b/shop']);
});

test('the command line shows them all', async () => {
  const { cli } = twoSessions();
  expect(JSON.parse((await cli('sessions', '--json')).stdout).sessions).toMatchObject([
    { id: 'cart', outcome: 'completed', confidence: 'high', oneShotRate: 1, grade: 'A' },
    { id: 'feed', outcome: 'abandoned', confidence: 'medium', oneShotRate: null, grade: 'B' },
  ]);
  expect((await cli('summary', '--quality')).stdout).toMatch(/Total +2 +1 +1 +0 +0 +100% \(1 of 1\) +100%/);
  expect((await cli('diagnose', 'cart')).stdout).toMatch(
    /Grade +A \(92\)\n +1 retry loop \(−8\)[^]*Receipt[^]*Debugging +One-shot, verified/,
  );
  expect((await cli('compare', '--reprice', 'claude-haiku-4-5')).stdout).toMatch(
    /claude-sonnet-4-6 +Claude Code +3\*[^]*would be/,
  );
  expect((await cli('compare', '--reprice', 'no-such-model')).status).toBe(2);

  const { session, attribution } = JSON.parse((await cli('diagnose', 'cart', '--json')).stdout);
  expect(attribution.reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeCloseTo(session.metrics.costUsd, 6);
});
