import { expect, test } from 'vitest';
import { METRIC_NAMES } from '../../../src/analysis/metrics';
import { diagnosisMarkdown } from '../../../src/reports/diagnosis';

const diagnosis = ({ session, ...rest } = {}) => ({
  session: {
    title: 'Fix the cart',
    agentName: 'Claude Code',
    models: ['claude-sonnet-4-6'],
    project: '/home/someone/shop',
    projectLabel: 'shop',
    branch: 'cart',
    startedAtWallClock: Date.parse('2026-11-03T14:05Z'),
    metrics: { ...Object.fromEntries(METRIC_NAMES.map((name) => [name, 2])), durationMs: 600_000, activeMs: 300_000 },
    cost: { costUsd: 4.1, creditsUsd: null, unpricedCalls: 0, partialCalls: 0 },
    wasteUsd: 0.5,
    subagents: [],
    ...{ outcome: 'completed', confidence: 'high', reason: 'verified', soFar: null, grade: 'A', score: 92 },
    ...{ editTurns: 4, oneShotTurns: 3, oneShotRate: 0.75, verifiedShare: 0.5 },
    ...session,
  },
  headline: 'This session cost $4.10 over 2 calls.',
  findings: [],
  causes: [],
  savings: { changes: [] },
  health: { penalties: [{ points: 8, detail: '1 retry loop' }], untold: [] },
  attribution: [{ source: 'Bash', costUsd: 4.1 }],
  turns: [],
  skills: [],
  hooks: [],
  context: [{ kind: 'user', source: '', count: 1, bytes: 512 }],
  ...rest,
});

function withLoop(message) {
  const action = { type: 'add-instruction', file: 'CLAUDE.md', line: 'Read the error first.' };
  const cause = { kind: 'retry-loop', cause: '', costUsd: 0.5, count: 1, listed: 1, findings: ['loop'] };
  return { findings: [{ id: 'loop', message, action }], causes: [cause] };
}

test('it says what the session cost and what to change, and holds no path', () => {
  const markdown = diagnosisMarkdown(diagnosis(withLoop('It failed 3 times.')));
  expect(markdown).toMatch(/^## Fix the cart\n\nClaude Code · claude-sonnet-4-6 · shop \(cart\) · 2026-11-03 14:05\n/);
  expect(markdown).toContain('| $4.10 | $0.50 | 10m (5m active) | Completed | A (92) | 75% (3 of 4), 50% verified |');
  expect(markdown).toContain('Points lost: 1 retry loop (−8)');
  expect(markdown).toContain('| Bash | $4.10 | 100% |');
  expect(markdown).toContain('- **Retry loop, $0.50.** It failed 3 times.\n  For CLAUDE.md: "Read the error first."');
  expect(markdown).toContain('512 B');
  expect(markdown).not.toMatch(/someone|Subagents/);
});

test.each([
  ['no findings', {}, 'No waste found in this session.'],
  ['folded findings', { findings: [{ folded: 'small' }] }, 'No single finding stands out.'],
  [
    'folded findings and a saving',
    { findings: [{ folded: 'small' }], savings: { changes: [{}] } },
    'No single finding stands out. The saving above needs only the change that it names.',
  ],
])('with %s, it does not deny what its headline offers', (_, parts, sentence) => {
  expect(diagnosisMarkdown(diagnosis(parts))).toContain(`### Findings\n\n${sentence}\n`);
});

test('a lower bound and an unknown figure come with their reasons', () => {
  const metrics = { ...diagnosis().session.metrics, reasoningTokens: null };
  const cost = { costUsd: 4.1, creditsUsd: null, unpricedCalls: 2, partialCalls: 0 };
  const markdown = diagnosisMarkdown(diagnosis({ session: { metrics, cost } }));
  expect(markdown).toContain('| Cost | ≥ $4.10 2 calls have no known price. |');
  expect(markdown).toContain(
    '| Reasoning tokens | — The log has no count of them, so any reasoning in the receipt is an estimate. |',
  );
});

test('text from a log stays text wherever it appears', () => {
  const odd = '<img> [a](b) |\n# c';
  const subagents = [{ role: null, title: odd, calls: 1, costUsd: null }];
  const session = { title: odd, branch: odd, subagents };
  const lists = {
    ...withLoop(odd),
    attribution: [{ source: odd, costUsd: 1 }],
    skills: [{ name: odd, uses: 1, bytes: 1 }],
  };
  const markdown = diagnosisMarkdown(diagnosis({ session, headline: odd, ...lists }));
  expect(markdown.split(String.raw`\<img\> \[a\](b) \| # c`)).toHaveLength(8);
  expect(markdown).not.toContain('<img>');
});
