import type { FactFields } from '../../model/facts';
import { asNumber } from '../shared/json-values';
import type { RequestPayload, Task } from './task';

/** Roo Code 3.29.5. Files name no version. */
const WHOLE_PROMPTS_SINCE = Date.UTC(2025, 9, 31);

/** Whether `tokensIn` holds the cached tokens too. */
export type InputRule = (payload: RequestPayload, time: number) => boolean;

const cachedIn = ({ cacheReads, cacheWrites }: RequestPayload) =>
  (asNumber(cacheReads) ?? 0) + (asNumber(cacheWrites) ?? 0);
const provesUncached = (payload: RequestPayload) => (payload.tokensIn ?? 0) < cachedIn(payload);

export const clineInput = (): InputRule => () => false;

/** Older versions pass on the provider's own count, which leaves the cache out in Anthropic's protocol. */
export function rooInput({ payloads }: Task): InputRule {
  const oldUntil = [...payloads].findLast(([, payload]) => payload && provesUncached(payload))?.[0].ts ?? 0;
  return (payload, time) => {
    if (provesUncached(payload)) return false;
    // Before the protocol was logged, only Anthropic's told of cache writes.
    const isAnthropic = payload.apiProtocol ? payload.apiProtocol === 'anthropic' : Boolean(payload.cacheWrites);
    return !isAnthropic || (time >= WHOLE_PROMPTS_SINCE && time > oldUntil);
  };
}

/** Null when nothing is counted: the request is under way, or broke. */
export function requestUsageOf(payload: RequestPayload, holdsCache: boolean): Omit<FactFields<'call'>, 'id'> | null {
  const { tokensIn, tokensOut, cacheReads, cacheWrites, cost } = payload;
  if (!(tokensIn || tokensOut || cacheReads || cacheWrites || cost)) return null;
  return {
    input: holdsCache && tokensIn !== undefined ? tokensIn - cachedIn(payload) : tokensIn,
    cacheRead: cacheReads,
    cacheWrite: cacheWrites,
    output: tokensOut,
    loggedUsd: cost || null,
  };
}
