// Compares totals with the calls that they cover, so that each token and credit counts once.
import { groupBy } from '../../../model/collections';
import type { CallFact, Fact, Id, MarkFact } from '../../../model/facts';
import { sumOf, TOKEN_COUNTS, totalTokens } from '../../../model/tokens';
import { mismatchMark } from '../../shared/mismatch';
import type { Sum } from './sums';

/** A call can name its model in another way than the total does, or not at all. */
function byPart(parts: readonly CallFact[], calls: readonly CallFact[]): Map<CallFact | undefined, CallFact[]> {
  const named = new Map(parts.map((part) => [part.model, part]));
  const spare = parts.length === 1 ? parts[0] : parts.find((part) => calls.every(({ model }) => model !== part.model));
  return groupBy(calls, ({ model }) => named.get(model) ?? spare);
}

/** Shares out, by their tokens, the credits that the calls with a cost of their own don't explain. */
function shareCredits(usd: number | null, calls: readonly CallFact[]): void {
  const open = calls.filter(({ loggedUsd }) => loggedUsd === null);
  const left = (usd ?? 0) - (sumOf(calls, ({ loggedUsd }) => loggedUsd) ?? 0);
  const tokens = sumOf(open, totalTokens);
  if (left < 1e-12) return;
  for (const call of open) call.loggedUsd = left * (tokens ? (totalTokens(call) ?? 0) / tokens : 1 / open.length);
}

/**
 * One is used for a whole family. Parents must be settled before their forks, whose totals include what they copied.
 */
export class TotalsReconciler {
  private readonly originals = new Map<Id, CallFact>();
  /** Spend that only a total shows, with the calls that it was spent on. */
  private readonly remainders = new Map<CallFact, readonly CallFact[]>();

  /** Completes the calls, and returns the spend that can't be given to any one of them, and any total's mismatch. */
  settle(logged: readonly CallFact[], sums: readonly Sum[]): Fact[] {
    for (const call of logged) {
      call.partial = call.input === null;
      if (!call.inherited) this.originals.set(call.id, call);
    }
    const copies = logged.filter(({ inherited }) => inherited).map((copy) => this.originals.get(copy.id) ?? copy);
    const calls = [...this.withRemainders(copies), ...logged.filter(({ inherited }) => !inherited)];
    const known = calls.length;
    const mismatches: MarkFact[] = [];

    for (const { parts, covers, alsoBills = () => false, isRough, isWhole } of sums) {
      const covered = calls.filter(covers);
      // The calls that a fork copied must be known in full, or its own part of the total can't be told.
      if (covered.some((call) => call.inherited && call.partial)) continue;
      const isNeeded = !isRough || covered.length === 0 || covered.some(({ partial }) => partial);
      const counted = parts.filter((part) => totalTokens(part) !== null);
      const billed = calls.filter(alsoBills);
      const ofParts = byPart(counted, covered);
      for (const part of counted) {
        const own = ofParts.get(part) ?? [];
        const rest = isNeeded ? this.remainderOf(part, own, isRough) : [];
        shareCredits(part.loggedUsd, [...own, ...rest, ...billed.filter(({ model }) => model === part.model)]);
        calls.push(...rest);
        covered.push(...rest);
      }
      const surplus = (sumOf(counted, totalTokens) ?? 0) - (sumOf(covered, totalTokens) ?? 0);
      if (isWhole && counted[0] && surplus !== 0) mismatches.push(mismatchMark(counted[0], surplus));
      for (const bill of parts.filter((part) => !counted.includes(part))) {
        if (covered.length > 0) shareCredits(bill.loggedUsd, [...covered, ...billed]);
        else if (bill.loggedUsd) calls.push(bill);
      }
    }
    return [...calls.slice(known), ...mismatches];
  }

  /** A fork's copies as their own sessions settled them. A remainder belongs with them only if all of its calls do. */
  private withRemainders(copies: readonly CallFact[]): CallFact[] {
    const copied = new Set(copies);
    const unknown = new Set<CallFact>();
    const remainders: CallFact[] = [];
    for (const [rest, calls] of this.remainders) {
      if (calls.length > 0 && calls.every((call) => copied.has(call) || remainders.includes(call)))
        remainders.push(rest);
      else for (const call of calls) if (call.input === null) unknown.add(call);
    }
    return [...copies, ...remainders].map((call) => ({
      ...call,
      inherited: true,
      partial: call.partial || unknown.has(call),
    }));
  }

  /** What a part holds beyond its calls. Where only one of them lacks its counts, they are that call's. */
  private remainderOf(part: CallFact, calls: readonly CallFact[], isRough = false): CallFact[] {
    const open = calls.filter(({ partial }) => partial);
    const sum = (count: (typeof TOKEN_COUNTS)[number]) => sumOf(calls, (call) => call[count]) ?? 0;
    const rest: CallFact = { ...part, loggedUsd: null };
    for (const count of TOKEN_COUNTS) if (part[count] !== null) rest[count] = part[count] - sum(count);
    if (part.input !== null && part.cacheWrite === null) rest.input! -= sum('cacheWrite');
    if (part.input !== null && part.cacheRead === null) rest.input! -= sum('cacheRead');
    // A total that falls short of calls that are known in full has missed some of them, and reveals nothing.
    if (open.length === 0 && ((isRough && calls.length > 0) || TOKEN_COUNTS.some((count) => rest[count]! < 0)))
      return [];
    for (const count of TOKEN_COUNTS) if (rest[count]! < 0) rest[count] = 0;
    if (!totalTokens(rest)) return [];

    for (const call of open) Object.assign(call, { partial: false, model: call.model ?? part.model });
    if (open.length === 1) {
      for (const count of TOKEN_COUNTS) open[0]![count] = sumOf([open[0]!, rest], (usage) => usage[count]);
      return [];
    }
    if (calls.length > 0) Object.assign(rest, { purpose: 'sum', time: Math.max(...calls.map(({ time }) => time)) });
    this.remainders.set(rest, open);
    return [rest];
  }
}
