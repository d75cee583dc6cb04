// Checks a session's calls against its agent's own running totals, which also hold spend that has no record of its own.
import { groupBy } from '../model/collections';
import type { CallFact, Fact, TotalFact } from '../model/facts';
import { reducedId } from '../model/model-id';
import { unpriced, type Bill, type Spend } from '../model/session';
import { contextTokens, sumOf, totalTokens } from '../model/tokens';
import { sumCall } from '../readers/shared/sum-call';
import type { Branching } from './copies';

const COUNTS = ['input', 'cacheRead', 'cacheWrite', 'cacheWrite1h', 'output', 'reasoning', 'webSearches'] as const;

interface Checkpoint {
  readonly parts: TotalFact[];
  /** When the session went on after it. */
  resumedAt: number;
}

/** A total can name a model as it was asked for (`claude-opus-5[1m]`, a Bedrock id), and a call as it answered. */
const plainModel = ({ model }: { model: string | null }) => (model === null ? null : reducedId(model));

const sizeOf = (totals: readonly TotalFact[]) => totals.reduce((sum, total) => sum + contextTokens(total), 0);

const tokensIn = (spend: readonly Spend[]) => sumOf(spend, ({ fact }) => totalTokens(fact)) ?? 0;

function checkpointsIn(facts: readonly Fact[]): Checkpoint[] {
  const checkpoints: Checkpoint[] = [];
  let open: Checkpoint | undefined;
  for (const fact of facts) {
    if (fact.type === 'total' && fact.inherited) continue;
    if (fact.type === 'total' && open?.parts[0]!.checkpoint === fact.checkpoint) open.parts.push(fact);
    else if (fact.type === 'total') {
      // Of totals with no work between them, the last says it all.
      if (open) checkpoints.pop();
      open = { parts: [fact], resumedAt: Infinity };
      checkpoints.push(open);
    } else if (open && fact.thread === '' && (fact.type === 'prompt' || fact.type === 'call')) {
      open.resumedAt = fact.time;
      open = undefined;
    }
  }
  return checkpoints;
}

/** The total that a session's own start from: none, a parent's, or null when it is a fork and that is unknown. */
function parentTotalsOf(facts: readonly Fact[], branching: Branching | undefined): TotalFact[] | null {
  // It was kept when the parent was forgotten.
  const kept = facts.filter((fact): fact is TotalFact => fact.type === 'total' && fact.inherited);
  if (kept.length > 0) return kept;
  if (branching) {
    const later = branching.parent.facts.slice(branching.parent.facts.indexOf(branching.last) + 1);
    const at = later.findIndex(({ type }) => type === 'total');
    const forkedAt = facts.find(({ type, inherited }) => type === 'prompt' && !inherited)?.time ?? Infinity;
    // If the parent went on working after the fork, its total includes calls that the fork's own doesn't.
    if (at < 0 || later.slice(0, at).some(({ type, time }) => type === 'call' && time > forkedAt)) return null;
    return later
      .filter((fact) => fact.type === 'total')
      .filter(({ checkpoint }, _, totals) => checkpoint === totals[0]!.checkpoint);
  }
  const first = facts.find(
    (fact) => (fact.type === 'call' && fact.purpose === null) || (fact.type === 'mark' && fact.kind === 'compaction'),
  );
  return first && first.thread === '' && (first.inherited || first.type === 'mark') ? null : [];
}

/** What the counts of `parts` exceed those of `less` by, never below zero. */
function excess(parts: readonly TotalFact[], less: readonly (TotalFact | CallFact)[]): TotalFact {
  const result = { ...parts[0]! };
  for (const count of [...COUNTS, 'loggedUsd'] as const) {
    const sum = (facts: readonly (TotalFact | CallFact)[]) =>
      facts.reduce((total, fact) => total + (fact[count] ?? 0), 0);
    result[count] = parts.every((part) => part[count] === null) ? null : Math.max(0, sum(parts) - sum(less));
  }
  return result;
}

/** The latest calls that a total can hold. It lacks those of a process that was killed, or that kept no total. */
function coveredBy(total: TotalFact, calls: readonly Spend[]): Spend[] {
  let room = contextTokens(total);
  for (let i = calls.length - 1; i >= 0; i--) {
    room -= contextTokens(calls[i]!.fact);
    if (room < 0) return calls.slice(i + 1);
  }
  return [...calls];
}

/**
 * The calls that may be in each model's total. If the total doesn't name a call's model, it may use another name for
 * it: one that no call has.
 */
function callsByModel(parts: readonly TotalFact[], all: readonly Spend[]): Map<string | null, Spend[]> {
  // A version that kept no total made calls that are in none.
  const calls = all.filter(
    ({ fact }) => fact.time >= (parts[0]!.since ?? 0) || fact.version === all.at(-1)!.fact.version,
  );
  const called = new Set(calls.map(({ fact }) => plainModel(fact)));
  const named = new Set(parts.map(plainModel));
  const [alias] = parts
    .filter((part) => !called.has(plainModel(part)))
    .sort((a, b) => contextTokens(b) - contextTokens(a));
  return groupBy(calls, ({ fact }) => plainModel(named.has(plainModel(fact)) ? fact : (alias ?? fact)));
}

function sideSpend(rest: TotalFact, model: string | null, at: CallFact | TotalFact): Spend {
  const branch = at.type === 'call' ? at.branch : null;
  return unpriced({ ...sumCall(rest), loggedUsd: null, model, branch, time: at.time });
}

export function reconcileTotals(
  facts: readonly Fact[],
  calls: readonly Spend[],
  branching: Branching | undefined,
): { side: Spend[]; bills: Bill[]; shortfall: number } {
  const side: Spend[] = [];
  const bills: Bill[] = [];
  const checkpoints = checkpointsIn(facts);
  const parentTotals = parentTotalsOf(facts, branching);
  let before = parentTotals ?? [];
  const inOrder = calls.toSorted((a, b) => a.fact.time - b.fact.time);
  let next = 0;
  let shortfall = 0;

  for (const { parts, resumedAt } of checkpoints) {
    // A total that fell was counted from zero again. But if a fork's first total is below its parent's, that was
    // not where it went on from.
    const fell = sizeOf(parts) < sizeOf(before);
    const isUsable = parts !== checkpoints[0]!.parts || (parentTotals !== null && !fell);
    const earlier = groupBy(fell ? [] : before, plainModel);
    const from = next;
    while (next < inOrder.length && inOrder[next]!.fact.time < resumedAt) next++;
    const since = callsByModel(parts, inOrder.slice(from, next));
    before = parts;
    if (!isUsable) continue;

    const byModel = groupBy(parts, plainModel);
    for (const [model, made] of since) {
      // Steps on a model that the total doesn't name, made while it was counting.
      const unnamed = byModel.has(model) ? [] : made;
      shortfall += tokensIn(unnamed.filter(({ fact }) => fact.purpose === null && fact.time >= (parts[0]!.since ?? 0)));
    }
    for (const [model, totals] of byModel) {
      const grown = excess(totals, earlier.get(model) ?? []);
      const made = since.get(model) ?? [];
      const covers = coveredBy(grown, made);
      const lastLeftOut = made[made.length - covers.length - 1];
      // If a total lacks some calls for no known reason, its remainder may be part of those calls, and is not side
      // spend.
      const isExplained = !lastLeftOut || lastLeftOut.fact.time < (grown.since ?? 0);
      if (!isExplained) shortfall += tokensIn(made) - (totalTokens(grown) ?? 0);
      const rest = excess(
        [grown],
        covers.map(({ fact }) => fact),
      );
      if (isExplained && COUNTS.some((count) => rest[count])) {
        const spend = sideSpend(
          rest,
          made[0]?.fact.model ?? grown.model?.replace(/\[[^\]]*\]$/, '') ?? null,
          next > from ? inOrder[next - 1]!.fact : grown,
        );
        side.push(spend);
        covers.push(spend);
      }
      if (grown.loggedUsd && covers.length > 0) bills.push({ usd: grown.loggedUsd, billed: grown.billed, covers });
    }
  }
  return { side, bills, shortfall };
}
