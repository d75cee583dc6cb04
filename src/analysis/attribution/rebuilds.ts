import { HOUR_MS, MINUTE_MS } from '../../model/calendar';
import type { ContextPiece, Thread } from '../../model/session';
import type { Tokens } from '../../model/tokens';
import { contextTokens } from '../../model/tokens';
import type { ContextMap } from './context-map';

export const CACHE_LIFE_MS = 5 * MINUTE_MS;
export const LONG_CACHE_LIFE_MS = HOUR_MS;

const FEWEST_LOST_TOKENS = 10_000;
const LEAST_LOST_SHARE = 0.2;
/** Two counts of one text that differ by less may differ only because new pieces are estimated. */
const LEAST_RECOUNT = 1.1;

/** How long the cache lives after a call: by the tier of the latest write, where tiers are logged. */
export function cacheLifeAt({ calls }: Thread, call: number): { ms: number; isLogged: boolean } {
  while (call > 0 && calls[call]!.fact.cacheWrite === 0 && calls[call]!.fact.cacheWrite1h !== null) call--;
  const { cacheWrite1h } = calls[call]!.fact;
  return { ms: cacheWrite1h ? LONG_CACHE_LIFE_MS : CACHE_LIFE_MS, isLogged: cacheWrite1h !== null };
}

/** A call that paid afresh for tokens that the step before it had left in the cache. */
export interface Rebuild {
  readonly previous: number;
  readonly call: number;
  readonly lost: number;
}

/** What was held before a change of model, as the new model counts it. Models cut the same text into different tokens. */
function recounted({ thread, entered }: ContextMap, previous: number, call: number, held: number): number {
  const [before, after] = [thread.calls[previous]!.fact, thread.calls[call]!.fact];
  if (before.model === after.model) return held;
  const isNew = ({ seenBy }: ContextPiece) => seenBy > previous && seenBy <= call;
  const added = thread.contextPieces.reduce((sum, piece, i) => sum + (isNew(piece) ? entered[i]! : 0), 0);
  const ratio = (contextTokens(after) - added) / contextTokens(before);
  return ratio >= LEAST_RECOUNT ? Math.round(held * ratio) : held;
}

export function rebuildsIn(map: ContextMap): Rebuild[] {
  const { slots, afterCut } = map;
  const { calls } = map.thread;
  if (!calls.some(({ fact }) => fact.cacheRead || fact.cacheWrite)) return [];
  // Some vendors cache whatever they are sent, and their agents log no writes, or zero.
  const reportsWrites = calls.some(({ fact }) => fact.cacheWrite);
  const heldAfter = (tokens: Tokens) => contextTokens(tokens) - (reportsWrites ? (tokens.input ?? 0) : 0);
  const rebuilds: Rebuild[] = [];
  let previous = -1;
  for (let call = 0; call < calls.length; call++) {
    if (slots[call] === 0) continue;
    const { fact } = calls[call]!;
    if (previous >= 0 && fact.cacheRead !== null) {
      const held = recounted(map, previous, call, heldAfter(calls[previous]!.fact));
      const lost = Math.min(held, contextTokens(fact)) - fact.cacheRead;
      if (lost >= FEWEST_LOST_TOKENS && lost >= LEAST_LOST_SHARE * held && !afterCut.has(call))
        rebuilds.push({ previous, call, lost });
    }
    previous = call;
  }
  return rebuilds;
}
