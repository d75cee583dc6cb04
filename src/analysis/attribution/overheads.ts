import { lazy } from '../../model/memo';
import type { Thread } from '../../model/session';
import type { Ledger } from './ledger';
import { SOURCES } from './receipt';
import { BASELINE, UNLOGGED, type PieceIndex } from './stretch';

/** The tool definitions' share of the baseline, where both they and the system prompt are logged. */
function definitionsShare({ contextPieces }: Thread): number | null {
  let system = 0;
  let tools = 0;
  for (const { part, bytes } of contextPieces) {
    if (part === 'system') system ||= bytes;
    else if (part === 'tools') tools ||= bytes;
  }
  return system && tools ? tools / (system + tools) : null;
}

/** A fee for a search goes to the tool that the call searched with. */
const searchToolsIn = ({ toolCalls }: Thread) =>
  new Map(toolCalls.filter(({ fact }) => fact.role === 'search').map(({ call, fact }) => [call, fact.name]));

/** Visits the dollars of the counted calls that belong to no logged piece. */
export function eachOverhead(
  { thread, prices, estimates }: Ledger,
  counted: readonly boolean[],
  entryAndCarryOf: (piece: PieceIndex) => number,
  visit: (source: string, usd: number) => void,
): void {
  const searchTools = lazy(() => searchToolsIn(thread));
  let reasoningUsd = 0;
  let unloggedRepliesUsd = 0;
  for (let call = 0; call < counted.length; call++) {
    if (!counted[call]) continue;
    const { fact, costUsd } = thread.calls[call]!;
    if (fact.purpose === 'compaction') visit(SOURCES.compaction, costUsd!);
    if (fact.purpose === 'side') visit(SOURCES.side, costUsd!);
    if (!prices[call]) continue;
    const { output, feesUsd, rebuildUsd } = prices[call]!;
    const reasoning = estimates.reasoningTokens(call);
    reasoningUsd += reasoning * output;
    if (estimates.visibleBytes[call] === 0) unloggedRepliesUsd += ((fact.output ?? 0) - reasoning) * output;
    if (rebuildUsd > 0) visit(SOURCES.rebuild, rebuildUsd);
    if (feesUsd > 0) visit(searchTools().get(call) ?? SOURCES.webSearches, feesUsd);
  }
  visit(SOURCES.reasoning, reasoningUsd);
  visit(SOURCES.replies, unloggedRepliesUsd);
  visit(SOURCES.unlogged, entryAndCarryOf(UNLOGGED));
  const share = definitionsShare(thread);
  if (share === null) return visit(SOURCES.baseline, entryAndCarryOf(BASELINE));
  visit(SOURCES.toolDefinitions, entryAndCarryOf(BASELINE) * share);
  visit(SOURCES.systemPrompt, entryAndCarryOf(BASELINE) * (1 - share));
}
