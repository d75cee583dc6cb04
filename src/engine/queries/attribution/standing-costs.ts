import type { StandingKind } from '../../../analysis/attribution/standing';
import { compareText, descending, entryOf } from '../../../model/collections';
import { plus } from '../../../model/tokens';
import type { History } from '../../history';
import { select, type Filter } from '../selection';
import { selectedParts } from './parts';
import { attribution } from './receipts';

export interface StandingCost {
  /** An instruction file's absolute path, or a server's or skill's name. */
  readonly name: string;
  /** Its size in one call of the latest session that logged it. */
  tokens: number | null;
  /** What it cost to send the file, or the definition, with every call. Null where its size or the price is unknown. */
  costUsd: number | null;
  /** The sessions that had it, and all their calls. */
  sessions: number;
  calls: number;
  /** How often a server or skill was used, and what those uses cost. */
  uses: number;
  usesUsd: number | null;
}

const KINDS = ['file', 'server', 'skill'] as const;

/** What each instruction file, MCP server and skill cost over a selection, dearest first. Only what logs show counts. */
export async function standingCosts(
  history: History,
  { filter }: { filter?: Filter },
): Promise<Record<'files' | 'servers' | 'skills', StandingCost[]>> {
  const parts = await selectedParts(history, select(history, filter), 'standing', async (session, includes) => {
    const { standingOf } = await import('../../../analysis/attribution/standing');
    const { ledgersOf } = await import('../../../analysis/attribution/ledger');
    return standingOf(session, ledgersOf(session), includes);
  });
  const costs = new Map<StandingKind, Map<string, StandingCost>>(KINDS.map((kind) => [kind, new Map()]));
  for (const [{ buckets }, standing] of parts.sort(([a], [b]) => a.buckets[0]!.time - b.buckets[0]!.time)) {
    const calls = buckets.reduce((sum, bucket) => sum + bucket.calls, 0);
    for (const kind of KINDS) {
      for (const [name, tokens, costUsd, uses] of standing[kind]) {
        const blank = () => ({ name, tokens, costUsd: null, sessions: 0, calls: 0, uses: 0, usesUsd: null });
        const cost = entryOf<string, StandingCost>(costs.get(kind)!, name, blank);
        cost.tokens = tokens ?? cost.tokens;
        cost.costUsd = plus(cost.costUsd, costUsd);
        cost.sessions++;
        cost.calls += calls;
        cost.uses += uses;
      }
    }
  }
  for (const [kind, by] of [['server', 'mcp'] as const, ['skill', 'skill'] as const]) {
    for (const { source, costUsd } of (await attribution(history, { filter, by })).rows) {
      const cost = costs.get(kind)!.get(source);
      if (cost) cost.usesUsd = costUsd;
    }
  }
  const listOf = (kind: StandingKind) =>
    [...costs.get(kind)!.values()].sort((a, b) => descending(a.costUsd, b.costUsd) || compareText(a.name, b.name));
  return { files: listOf('file'), servers: listOf('server'), skills: listOf('skill') };
}
