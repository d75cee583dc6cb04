import type { CallFact } from '../../model/facts';

const NANO_AIU_PER_USD = 1e11;

type Count = number | null | undefined;

/** As every surface counts: input includes the cache, and output includes reasoning. */
interface LoggedUsage {
  readonly input?: Count;
  readonly cacheRead?: Count;
  readonly cacheWrite?: Count;
  readonly output?: Count;
  readonly reasoning?: Count;
  readonly nanoAiu?: Count;
}

export const copilotUsageOf = ({ input, cacheRead, cacheWrite, output, reasoning, nanoAiu }: LoggedUsage) => ({
  input: typeof input === 'number' ? Math.max(0, input - (cacheRead ?? 0) - (cacheWrite ?? 0)) : null,
  cacheRead,
  cacheWrite,
  output,
  reasoning,
  // A provider of the user's own bills no credits, and some versions log that as zero.
  loggedUsd: nanoAiu ? nanoAiu / NANO_AIU_PER_USD : null,
  billed: true,
});

const STOPS = new Map<unknown, CallFact['stop']>([
  ['stop', 'end'],
  ['tool_calls', 'tool'],
  ['length', 'length'],
  ['content_filter', 'refusal'],
]);

export const stopOf = (finishReason: unknown): CallFact['stop'] => STOPS.get(finishReason) ?? null;
