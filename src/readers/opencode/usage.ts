import type { CallFact, FactFields, Id } from '../../model/facts';
import { countOf, textOf, type Info, type Usage } from './records';

const STOPS = new Map<unknown, CallFact['stop']>([
  ['stop', 'end'],
  ['tool-calls', 'tool'],
  ['length', 'length'],
  ['content-filter', 'refusal'],
  ['error', 'error'],
]);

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

export function callOf(id: Id, usage: Usage, info: Info, finish: unknown, version: string | null) {
  const counts = countsOf(usage, info.reasoningApart);
  if (!counts) return null;
  const { input, cacheRead, cacheWrite, output, reasoning, loggedUsd } = counts;
  // Spelled out, as spreading is several times slower.
  // prettier-ignore
  return {
    id, input, cacheRead, cacheWrite, output, reasoning, loggedUsd, version,
    partial: input === undefined || output === undefined,
    model: textOf(info.modelID),
    provider: textOf(info.providerID),
    purpose: info.summary === true ? 'compaction' : null,
    effort: info.variant === 'default' ? null : textOf(info.variant),
    stop: STOPS.get(finish),
  } satisfies FactFields<'call'>;
}
