import type { ReceiptRow } from '../../analysis/attribution/receipt';
import type { StandingKind } from '../../analysis/attribution/standing';
import { compareText, descending, entryOf } from '../../model/collections';
import { type Gaps, noCost, addCost, type Cost } from '../../model/cost';
import type { History } from '../history';
import { breakdownsIn, type SelectedBreakdown } from '../breakdowns';
import { costIn } from '../rows';
import { select, type Filter } from '../selection';
import { bucketsIn, callsIn, gapsAround } from '../totals';
import { receiptOf } from './receipts';

export interface StandingCost extends Gaps {
  /** An instruction file's absolute path, or a server's or skill's name. */
  readonly name: string;
  /** Its size in one call of the latest session that logged it. */
  tokens: number | null;
  /** Its mean size over the calls of the sessions that logged one. The cost is for this size. */
  meanTokens: number | null;
  /** What it cost to send the file, or the definition, with every call. Null where its size or the price is unknown. */
  costUsd: number | null;
  /** The sessions that had it, and all their calls. */
  sessions: number;
  calls: number;
  /** How often a server or skill was used, and what those uses cost. */
  uses: number;
  usesUsd: number | null;
}

const blank = (name: string): StandingCost => ({
  name,
  tokens: null,
  meanTokens: null,
  ...noCost(),
  sessions: 0,
  calls: 0,
  uses: 0,
  usesUsd: null,
});

/** Takes the sessions oldest first. */
function costsOf(
  sessions: readonly (SelectedBreakdown & { calls: number; cost: Cost })[],
  kind: StandingKind,
  receipt: readonly ReceiptRow[],
) {
  const costs = new Map<string, StandingCost>();
  const sizedCalls = new Map<string, number>();
  for (const { columns, at, calls, cost: ofSession } of sessions) {
    for (const { name, tokens, costUsd, uses } of columns.standing[kind].at(at)) {
      const cost = entryOf(costs, name, blank);
      cost.tokens = tokens ?? cost.tokens;
      if (tokens !== null && calls > 0) {
        const before = sizedCalls.get(name) ?? 0;
        cost.meanTokens = ((cost.meanTokens ?? 0) * before + tokens * calls) / (before + calls);
        sizedCalls.set(name, before + calls);
      }
      addCost(cost, { ...ofSession, costUsd });
      cost.sessions++;
      cost.calls += calls;
      cost.uses += uses;
    }
  }
  for (const { source, costUsd } of receipt) if (costs.has(source)) costs.get(source)!.usesUsd = costUsd;
  return [...costs.values()].sort((a, b) => descending(a.costUsd, b.costUsd) || compareText(a.name, b.name));
}

/** What each instruction file, MCP server and skill cost over a selection, most expensive first. Only what logs show counts. */
export async function standingCosts(history: History, { filter }: { filter?: Filter }) {
  const selection = select(history, filter);
  const around = gapsAround(selection);
  const parts = await breakdownsIn(history, selection);
  const oldestFirst = parts
    .map(({ session, columns, at }) => {
      const time = session.columns.buckets.items.time.at(session.buckets[0]!);
      const cost = { ...costIn(bucketsIn([session])), ...around };
      return { session, columns, at, time, calls: callsIn([session]), cost };
    })
    .sort((a, b) => a.time - b.time);
  return {
    files: costsOf(oldestFirst, 'file', []),
    servers: costsOf(oldestFirst, 'server', receiptOf(history, parts, 'mcp')),
    skills: costsOf(oldestFirst, 'skill', receiptOf(history, parts, 'skill')),
  };
}
