import type { CallFact, FactFields, Id } from '../../model/facts';
import { asText } from '../shared/json-values';
import { countOf, type Info, type Usage } from './records';

const STOPS = new Map<unknown, CallFact['stop']>([
  ['stop', 'end'],
  ['tool-calls', 'tool'],
  ['length', 'length'],
  ['content-filter', 'refusal'],
  ['error', 'error'],
]);

const isUpTo1Point2 = (version: string | null) => /^(?:0|1\.[0-2])\./.test(version ?? '');

/** Null until a request has been billed: a reply starts with zeros, and a failed one keeps them. */
export function countsOf({ tokens, cost }: Usage, reasoningApart = false, version: string | null = null) {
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
  // Those versions add reasoning to the cost of an output that includes it. The catalog prices such a call.
  const isOvercharged = reasoning && !isApart && (tokens?.total === sum || isUpTo1Point2(version));
  return {
    input,
    cacheRead,
    cacheWrite,
    output: isApart ? (output ?? 0) + reasoning : output,
    reasoning,
    loggedUsd: isOvercharged ? null : countOf(cost) || null,
  };
}

export function callOf(id: Id, usage: Usage, info: Info, finish: unknown, version: string | null) {
  // Google's own figure for output leaves reasoning out, which only a total could otherwise tell.
  const isGoogles = usage.tokens?.total === undefined && /^google(?:-vertex)?$/.test(asText(info.providerID) ?? '');
  const counts = countsOf(usage, info.reasoningApart || isGoogles, version);
  if (!counts) return null;
  return {
    id,
    ...counts,
    version,
    partial: counts.input === undefined || counts.output === undefined,
    model: asText(info.modelID),
    provider: asText(info.providerID),
    purpose: info.summary === true ? 'compaction' : null,
    effort: info.variant === 'default' ? null : asText(info.variant),
    stop: STOPS.get(finish),
  } satisfies FactFields<'call'>;
}
