import { formatCost, formatPercent, formatTokens, plural } from '../format/units';
import { descending } from '../model/collections';
import type { Cost } from '../model/cost';
import type { Session } from '../model/session';
import type { Usage } from '../model/totals';
import { attributionOf } from './attribution';
import { isCatchAll, SOURCES, Tally, type Receipt } from './attribution/receipt';
import type { Finding } from './detectors';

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
function mainReason(receipt: Receipt, costUsd: number): string {
  const reasons = new Tally();
  for (const { source, costUsd: usd } of receipt.tool) {
    const reason = isCatchAll(source) ? REASONS[source] : `${source} calls and their results, which later calls carry`;
    if (reason !== undefined) reasons.add(reason, usd);
  }
  const subagentsUsd = receipt.subagent.reduce((sum, row) => sum + (isCatchAll(row.source) ? 0 : row.costUsd!), 0);
  if (subagentsUsd > costUsd / 2) reasons.add('subagents', subagentsUsd);
  const [main] = reasons.mostExpensiveFirst();
  return main?.costUsd ? `, ${formatPercent(main.costUsd / costUsd)} of it for ${main.source}` : '';
}

/** One or two plain sentences on what a session cost, the main reason, and the most expensive waste. */
export function headlineOf(
  session: Session,
  usage: Usage,
  findings: readonly (Finding & Cost)[],
  receipt: Receipt = attributionOf(session),
): string {
  if (usage.calls === 0 && usage.costUsd === null) return 'This session has made no calls yet.';
  const calls = plural(usage.calls, 'call');
  const output = usage.tokens.output === null ? '' : ` with ${formatTokens(usage.tokens.output)} output tokens`;
  const cost =
    usage.costUsd === null
      ? `This session made ${calls}${output}, ${output ? 'on a model with no known price' : 'whose tokens are not logged'}.`
      : `This session cost ${formatCost(usage)} over ${calls}${mainReason(receipt, usage.costUsd)}.`;
  const [mostExpensive] = findings
    .filter(({ category }) => category === 'waste')
    .sort((a, b) => descending(a.costUsd, b.costUsd));
  return mostExpensive?.costUsd
    ? `${cost} ${mostExpensive.message.slice(0, -1)}, at a cost of ${formatCost(mostExpensive)}.`
    : cost;
}
