// Models count the same text as different numbers of tokens.
import { groupBy } from '../../model/collections';
import type { TextSize } from '../../model/trace';
import type { AgentUse } from './lever';
import { byVersion, familyOf, isSameModel, isSuccessor } from './model-lines';

const FEWEST_MEASURED_CALLS = 50;

/** From each of these versions on, a family counts this many times the tokens. docs/savings.md has the measurements. */
const KNOWN_CHANGES = [{ since: 'claude-4-7', tokens: 1.28 }];

/** Against the first models of its family. */
const knownSizeOn = (model: string): number =>
  KNOWN_CHANGES.findLast(({ since }) => familyOf(since) === familyOf(model) && byVersion(model, since) >= 0)?.tokens ??
  1;

/** With too few calls to tell, that of the latest earlier model of its line and tokenizer that has enough. Else null. */
export function bytesPerToken(sizes: readonly TextSize[], model: string): number | null {
  const total = (some: readonly TextSize[], field: 'calls' | 'bytes' | 'tokens') =>
    some.reduce((sum, size) => sum + size[field], 0);
  const standsIn = (id: string) =>
    isSameModel(id, model) || (isSuccessor(model, id) && knownSizeOn(id) === knownSizeOn(model));
  const [nearest] = [...groupBy(sizes, (size) => size.model)]
    .filter(([id, own]) => total(own, 'calls') >= FEWEST_MEASURED_CALLS && standsIn(id))
    .sort(([a], [b]) => byVersion(b, a));
  return nearest ? total(nearest[1], 'bytes') / total(nearest[1], 'tokens') : null;
}

/** How many tokens one model counts for each of another's: by the user's own calls, or else by what is known. */
export function tokenRatio(from: string, to: string, use: Pick<AgentUse, 'bytesPerToken'>): number {
  const [here, there] = [use.bytesPerToken(from), use.bytesPerToken(to)];
  if (here !== null && there !== null) return here / there;
  return familyOf(from) === familyOf(to) ? knownSizeOn(to) / knownSizeOn(from) : 1;
}
