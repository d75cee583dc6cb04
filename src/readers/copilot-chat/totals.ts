// Moves the figures that a saved chat keeps for a whole turn to the turn's calls.
import { idOf } from '../../io/hash';
import type { CallFact, Fact, TotalFact } from '../../model/facts';
import { noTokens, sumOf, totalTokens } from '../../model/tokens';
import { sumCall } from '../shared/sum-call';
import { Covers } from './request';

/** Less than this is rounding. */
const LEAST_USD = 1e-6;

export const callFactsIn = (facts: readonly Fact[]): CallFact[] => facts.filter((fact) => fact.type === 'call');

export const mainCallsIn = (facts: readonly Fact[]): CallFact[] =>
  callFactsIn(facts).filter(({ purpose, thread }) => purpose === null && thread === '');

export const totalFactsIn = (facts: readonly Fact[], covers: Covers): TotalFact[] =>
  facts.filter((fact): fact is TotalFact => fact.type === 'total' && fact.checkpoint === Number(covers));

const callOf = (total: TotalFact, fields: Partial<CallFact>): CallFact => ({
  ...sumCall(total),
  loggedUsd: null,
  billed: false,
  purpose: null,
  surface: 'chat',
  ...fields,
});

/** A saved turn's facts, with the tokens that it logs itself. */
export function withOwnTokens(facts: readonly Fact[]): Fact[] {
  const [last] = totalFactsIn(facts, Covers.LastCall);
  const [whole] = totalFactsIn(facts, Covers.Turn);
  if (!last || !whole) return [...facts];
  const sums = totalFactsIn(facts, Covers.ModelInTurn).map((total) => callOf(total, { purpose: 'sum' }));
  const tokens = sums.length > 0 ? noTokens() : { input: last.input, output: whole.output ?? last.output };
  const step = mainCallsIn(facts).at(-1);
  if (step) Object.assign(step, tokens);
  // These sums hold the turn's summaries too.
  if (sums.length > 0) for (const call of callFactsIn(facts)) Object.assign(call, noTokens(), { partial: true });
  // A turn that is running, failed or used no tools can have no rounds.
  const hasReply = facts.some((fact) => fact.type === 'content' && fact.kind === 'assistant');
  const isUsed = hasReply || (tokens.input ?? tokens.output ?? whole.loggedUsd) !== null;
  if (step || !isUsed) return [...facts, ...sums];
  return [...facts.toSpliced(facts.indexOf(last), 0, callOf(last, { ...tokens, partial: true })), ...sums];
}

/** Shares a turn's credits among the calls that log none of their own: by tokens where all have them, else evenly. */
export function withCredits(facts: Fact[], bill: TotalFact | undefined): Fact[] {
  if (!bill || bill.loggedUsd === null) return facts;
  const calls = callFactsIn(facts).filter(({ purpose }) => purpose !== 'side');
  const left = Math.max(0, bill.loggedUsd - (sumOf(calls, ({ loggedUsd }) => loggedUsd) ?? 0));
  const open = calls.filter(({ loggedUsd }) => loggedUsd === null);
  if (open.length === 0 && left >= LEAST_USD) {
    const rest = { ...noTokens(), id: idOf(bill.id, 'rest'), loggedUsd: left, billed: true };
    return [...facts, callOf(bill, { ...rest, purpose: 'sum' })];
  }
  const hasSums = open.some((call) => call.purpose === 'sum' && totalTokens(call));
  const byTokens = hasSums || open.every((call) => totalTokens(call));
  const weightOf = (call: CallFact) => (byTokens ? (totalTokens(call) ?? 0) : 1);
  const weight = sumOf(open, weightOf)!;
  for (const call of open) Object.assign(call, { loggedUsd: (left * weightOf(call)) / weight, billed: true });
  return facts;
}
