import { formatCost, formatPercent, formatTokens, formatUsd, plural } from '../format/units';
import { descending } from '../model/collections';
import type { Finding } from '../model/finding';
import { costAt, spendOf, type Session } from '../model/session';
import { noTokens, type Tokens } from '../model/tokens';
import type { Usage } from '../model/totals';

const REASONS: [keyof Tokens, string][] = [
  ['cacheRead', 'reading the conversation again at each call'],
  ['cacheWrite', 'writing new context to the cache'],
  ['input', 'uncached input'],
  ['output', "the model's output"],
];

function mainReason(session: Session): string {
  const priced = spendOf(session).filter(({ rates }) => rates !== null);
  const costs = REASONS.map(([field]) =>
    priced.reduce(
      (sum, { fact, rates }) =>
        sum + costAt(rates!, { ...noTokens(), [field]: fact[field], cacheWrite1h: fact.cacheWrite1h, webSearches: 0 }),
      0,
    ),
  );
  const most = Math.max(...costs);
  if (most === 0) return '';
  return `, ${formatPercent(most / costs.reduce((a, b) => a + b))} of it for ${REASONS[costs.indexOf(most)]![1]}`;
}

/** One or two plain sentences on what a session cost, and the main reason. */
export function headlineOf(session: Session, usage: Usage, findings: readonly Finding[]): string {
  if (usage.calls === 0) return 'This session has made no calls yet.';
  const calls = plural(usage.calls, 'call');
  const cost =
    usage.costUsd === null
      ? `This session made ${calls} with ${formatTokens(usage.tokens.output)} output tokens, on a model with no known price.`
      : `This session cost ${formatCost(usage)} over ${calls}${mainReason(session)}.`;
  const [dearest] = findings.toSorted((a, b) => descending(a.costUsd, b.costUsd));
  return dearest?.costUsd
    ? `${cost} ${dearest.message.slice(0, -1)}, at a cost of ${formatUsd(dearest.costUsd)}.`
    : cost;
}
