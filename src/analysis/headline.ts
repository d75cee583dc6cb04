import { formatCost, formatPercent, formatTokens, formatUsd, plural } from '../format/units';
import { descending } from '../model/collections';
import type { Cost } from '../model/cost';
import type { Session } from '../model/session';
import type { Usage } from '../model/totals';
import { attributionOf } from './attribution';
import { isCatchAll, SOURCES, CostsBySource, type Receipt } from './attribution/receipt';
import type { Finding } from './detectors';
import { lacksMainThread, missingSubagentsIn } from './missing';
import type { WeighedChange } from './savings/plan';

const STANDING = 'the system prompt, tool definitions and instructions that every call carries';

/** A source that is missing here explains nothing. */
const REASONS: Record<string, string> = {
  [SOURCES.baseline]: STANDING,
  [SOURCES.systemPrompt]: STANDING,
  [SOURCES.toolDefinitions]: STANDING,
  [SOURCES.instructions]: STANDING,
  [SOURCES.prompts]: 'the prompts',
  [SOURCES.replies]: "the model's replies",
  [SOURCES.reasoning]: "the model's reasoning",
  [SOURCES.inherited]: 'the history that it was forked with',
  [SOURCES.unlogged]: "context that the log doesn't show",
  [SOURCES.compaction]: 'compaction',
  [SOURCES.rebuild]: 'rebuilding a lost cache',
  [SOURCES.webSearches]: 'web searches',
  [SOURCES.side]: 'calls outside the conversation',
};

/** The largest part of the receipt. Subagents are named instead when most of the cost is theirs. */
function mainReason(receipt: Receipt, costUsd: number): { share: string; source: string } | null {
  const reasons = new CostsBySource();
  for (const { source, costUsd: usd } of receipt.tool) {
    const reason = isCatchAll(source) ? REASONS[source] : `${source} calls and their results, which later calls carry`;
    if (reason !== undefined) reasons.add(reason, usd);
  }
  const subagentsUsd = receipt.subagent.reduce((sum, row) => sum + (isCatchAll(row.source) ? 0 : row.costUsd!), 0);
  if (subagentsUsd > costUsd / 2) reasons.add('subagents', subagentsUsd);
  const [main] = reasons.mostExpensiveFirst();
  return main?.costUsd ? { share: formatPercent(main.costUsd / costUsd), source: main.source } : null;
}

/** Beside a saving, waste below this share of it is a distraction. */
const NOTABLE_WASTE = 0.1;

/** `about 46%, or $43.00, in the usual case ($35.00 in the bad case, $45.00 at best): compact at 200K tokens` */
function savingPhrase({ title, saving: { low, usual, high } }: WeighedChange, costUsd: number): string {
  const range =
    formatUsd(low) === formatUsd(high)
      ? ''
      : `, in the usual case (${formatUsd(low)} in the bad case, ${formatUsd(high)} at best)`;
  const change = title[0]!.toLowerCase() + title.slice(1);
  return `about ${formatPercent(usual / costUsd)}, or ${formatUsd(usual)}${range}: ${change}`;
}

function costSentences(usage: Usage, receipt: Receipt, [largest, second]: readonly WeighedChange[]): string {
  const calls = plural(usage.calls, 'call');
  if (usage.costUsd === null) {
    const output = usage.tokens.output === null ? '' : ` with ${formatTokens(usage.tokens.output)} output tokens`;
    return `This session made ${calls}${output}, ${output ? 'on a model with no known price' : 'whose tokens are not logged'}.`;
  }
  const cost = `This session cost ${formatCost(usage)} over ${calls}`;
  const reason = mainReason(receipt, usage.costUsd);
  if (!largest) return reason ? `${cost}, ${reason.share} of it for ${reason.source}.` : `${cost}.`;
  return [
    `${cost}, and one change would have saved ${savingPhrase(largest, usage.costUsd)}.`,
    second && `Another, which overlaps with it, would have saved ${savingPhrase(second, usage.costUsd)}.`,
    reason && `Of the cost, ${reason.share} was for ${reason.source}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function missingSentences(session: Session): string[] {
  const subagents = missingSubagentsIn(session);
  // An agent's own running total can hold calls that it didn't log.
  const effect = session.side.length > 0 ? 'may lack' : 'lacks';
  return [
    lacksMainThread(session) && 'Its main conversation is in no log, so these figures are of subagents alone.',
    subagents > 0 && `The calls of ${plural(subagents, 'subagent')} are in no log, so the cost ${effect} them.`,
  ].filter((sentence) => sentence !== false);
}

/** A few plain sentences on what a session cost, its largest savings, the main reason, the most expensive waste, and what its logs lack. */
export function headlineOf(
  session: Session,
  usage: Usage,
  findings: readonly (Finding & Cost)[],
  receipt: Receipt = attributionOf(session),
  savings: readonly WeighedChange[] = [],
): string {
  if (usage.calls === 0 && usage.costUsd === null) return 'This session has made no calls yet.';
  const cost = costSentences(usage, receipt, savings);
  const leastUsd = NOTABLE_WASTE * (savings[0]?.saving.usual ?? 0);
  const [mostExpensive] = findings
    .filter(({ category, costUsd, folded }) => category === 'waste' && folded === null && (costUsd ?? 0) > leastUsd)
    .sort((a, b) => descending(a.costUsd, b.costUsd));
  const waste = mostExpensive
    ? [`${mostExpensive.message.slice(0, -1)}, at a cost of ${formatCost(mostExpensive)}.`]
    : [];
  return [cost, ...waste, ...missingSentences(session)].join(' ');
}
