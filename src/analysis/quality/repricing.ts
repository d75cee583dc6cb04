import type { Tariff } from '../../pricing/catalog';
import { costAt, ratesAt } from '../../model/session';
import { contextTokens, plus } from '../../model/tokens';
import type { TurnRow } from './turn-row';

/** The same tokens at another model's prices. A subagent on a third model is in neither figure. */
export interface Repriced {
  readonly hereUsd: number | null;
  readonly thereUsd: number | null;
  /** Calls that are in `thereUsd` alone. */
  readonly unpricedCalls: number;
}

export const NOTHING_REPRICED: Repriced = { hereUsd: null, thereUsd: null, unpricedCalls: 0 };

/** Adds a turn, given the other model's tariff at its time. */
export function withTurn(
  sum: Repriced,
  { use, partialCalls }: Pick<TurnRow, 'use' | 'partialCalls'>,
  tariff: Tariff | null,
): Repriced {
  // Tokens that are missing or only partly logged would make the other model look cheap.
  if (use.output === null || use.input === null || partialCalls > 0) return sum;
  const { input, cacheRead, cacheWrite, cacheWrite1h, output } = use;
  const tokens = { input, cacheRead, cacheWrite, cacheWrite1h, output, reasoning: null, webSearches: null };
  // A turn keeps no single call, so its mean context decides whether a long-context price applies.
  const context = contextTokens(tokens) / use.calls;
  return {
    hereUsd: plus(sum.hereUsd, use.costUsd),
    thereUsd: plus(sum.thereUsd, tariff && costAt(ratesAt(tariff, context), tokens)),
    unpricedCalls: sum.unpricedCalls + (use.costUsd === null ? use.calls : 0),
  };
}
