import type { CallFact, FactFields, Id } from '../../model/facts';
import { countOf, textOf, type Info, type Usage } from './records';

const STOPS = new Map<unknown, CallFact['stop']>([
  ['stop', 'end'],
  ['tool-calls', 'tool'],
  ['length', 'length'],
  ['content-filter', 'refusal'],
  ['error', 'error'],
]);

export const stopOf = (finish: unknown): CallFact['stop'] => STOPS.get(finish) ?? null;

/** Null until a request has been billed: a reply starts with zeros, and a failed one keeps them. */
export function countsOf({ tokens, cost }: Usage, reasoningApart = false) {
  const [input, cacheRead, cacheWrite, output, reasoning] = [
    tokens?.input,
    tokens?.cache?.read,
    tokens?.cache?.write,
    tokens?.output,
    tokens?.reasoning,
  ].map(countOf);
  const sum = (input ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0) + (output ?? 0);
  if (sum === 0 && !reasoning) return null;
  // Up to 1.2 `output` is the provider's own figure, which mostly includes reasoning. Later it never does.
  const isApart = reasoning && (reasoningApart || tokens?.total === sum + reasoning || reasoning > (output ?? 0));
  return {
    input,
    cacheRead,
    cacheWrite,
    output: isApart ? (output ?? 0) + reasoning : output,
    reasoning,
    loggedUsd: countOf(cost) || null,
  };
}

export function callOf(id: Id, usage: Usage, info: Info): FactFields<'call'> | null {
  const counts = countsOf(usage, info.reasoningApart);
  return (
    counts && {
      id,
      ...counts,
      partial: counts.input === undefined || counts.output === undefined,
      model: textOf(info.modelID),
      provider: textOf(info.providerID),
      purpose: info.summary === true ? 'compaction' : null,
      effort: info.variant === 'default' ? null : textOf(info.variant),
    }
  );
}
