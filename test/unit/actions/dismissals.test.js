import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

test('a dismissed finding and a muted kind are no longer proposed, and stay in the figures', async () => {
  const home = scratchHome();
  for (const [id, cwd] of [
    ['a', '/shop'],
    ['b', '/shop'],
    ['c', '/site'],
  ]) {
    new ClaudeLog(id, { cwd })
      .prompt()
      .bash('make', { exit: 2 })
      .bash('make', { exit: 2 })
      .bash('make', { exit: 2 })
      .saveIn(home);
  }
  const { findings, wasteUsd } = await home.ask('waste');
  async function proposedAfter(request) {
    await home.ask('setAside', request);
    const answer = await home.ask('findingGroups');
    expect(answer.wasteUsd).toBe(wasteUsd);
    return answer.groups.flatMap((group) => group.findings.map(({ sessionId }) => sessionId)).sort();
  }
  expect(await proposedAfter({ dismiss: findings.find(({ sessionId }) => sessionId === 'a').id })).toEqual(['b', 'c']);
  expect(await proposedAfter({ mute: { kind: 'retry-loop', project: '/site' } })).toEqual(['b']);
  expect(await proposedAfter({ restore: 'all' })).toEqual(['a', 'b', 'c']);
});
