import type { Tokens } from '../../model/tokens';

const USD_PER_CREDIT = 0.01;
const NANO = 1e-9;

type Count = number | null | undefined;

/** Copilot's input counts include the cache. */
export const splitInput = (
  whole: Count,
  cacheRead: Count,
  cacheWrite?: Count,
): Pick<Tokens, 'input' | 'cacheRead' | 'cacheWrite'> => ({
  input: typeof whole === 'number' ? Math.max(0, whole - (cacheRead ?? 0) - (cacheWrite ?? 0)) : null,
  cacheRead: cacheRead ?? null,
  cacheWrite: cacheWrite ?? null,
});

/** Zero credits are a real charge: some models are included in a plan. */
export const billOf = (credits: Count) =>
  typeof credits === 'number' ? { loggedUsd: credits * USD_PER_CREDIT, billed: true } : {};

export const billOfNano = (nanoCredits: Count) => billOf(typeof nanoCredits === 'number' ? nanoCredits * NANO : null);
