import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

/** Three sessions with a retry loop each: a and b in the shop, and c in the site. */
function homeWithLoops() {
  const home = scratchHome();
  for (const [id, cwd] of Object.entries({ a: '/shop', b: '/shop', c: '/site' }))
    [1, 2, 3].reduce((log) => log.bash('make', { exit: 2 }), new ClaudeLog(id, { cwd }).prompt()).saveIn(home);
  return home;
}

test('what is dismissed or muted is marked, counted, kept in the figures, and comes back singly', async () => {
  const home = homeWithLoops();
  const { findings, wasteUsd } = await home.ask('waste');
  const [a, b] = ['a', 'b'].map((session) => findings.find(({ sessionId }) => sessionId === session).id);
  const site = { kind: 'retry-loop', projects: [{ project: '/site' }] };
  async function listedAfter(request) {
    await home.ask('setAside', request);
    const answer = await home.ask('findingGroups');
    expect([answer.wasteUsd, answer.groups[0].costUsd, answer.groups[0].count]).toEqual([wasteUsd, wasteUsd, 3]);
    return answer.groups[0].findings.map(({ sessionId }) => sessionId).sort();
  }
  expect(await listedAfter({ dismiss: a })).toEqual(['b', 'c']);
  expect(await listedAfter({ mute: site })).toEqual(['b']);
  expect((await home.cli('waste')).stdout).toContain('3 times in 3 sessions (1 time muted)');

  await home.ask('setAside', { dismiss: b });
  expect(await home.ask('findingGroups')).toMatchObject({ groups: [], folded: { dismissed: 2, muted: 1 } });
  const marks = (await home.ask('waste')).findings.map(
    ({ sessionId, folded, shown }) => `${sessionId} ${folded} ${shown}`,
  );
  expect(marks.sort()).toEqual(['a dismissed false', 'b dismissed false', 'c muted false']);
  expect(await home.ask('dismissals')).toMatchObject({ dismissed: [{}, {}], muted: [{ project: '/site', count: 1 }] });
  expect(await home.ask('topFinding', { session: 'claude-code:a' })).toBeNull();
  expect((await home.ask('diagnose', { session: 'a' })).headline).not.toContain('failed');

  expect(await listedAfter({ undismiss: a })).toEqual(['a']);
  expect(await listedAfter({ unmute: site })).toEqual(['a', 'c']);
  expect(await listedAfter({ restore: 'all' })).toEqual(['a', 'b', 'c']);
});

test('the command line dismisses and mutes, says what it did, and undoes it', async () => {
  const home = homeWithLoops();
  const said = async (...args) => (await home.cli(...args)).stdout;
  const [, name] = /session a, finding (\w+)/.exec(await said('waste'));
  expect(await said('dismiss', name)).toMatch(/^Dismissed: The same command, which began with make,/);
  expect(await said('waste')).toContain('1 low-priority finding (dismissed)');
  expect(await said('mute', 'retries')).toMatch(/^Muted "Retry loop" in (shop and site|site and shop)\.\n$/);
  expect(await said('mute', 'retries', '--undo', '--project', 'shop')).toBe('Unmuted "Retry loop" in shop.\n');
  expect(await said('dismiss')).toMatch(/1 dismissed finding[^]*retry-loop in site: 1 finding/);
  await said('dismiss', name, '--undo');
  expect(await said('waste')).toContain('1 low-priority finding (muted)');
  expect((await home.cli('dismiss', 'nothing')).stderr).toContain('There is no finding "nothing"');
});
