// Finds which calls of two surfaces are the same. The store has no response ids, so counts and times decide too.
import { MINUTE_MS } from '../../../model/calendar';
import { groupBy } from '../../../model/collections';
import type { CallFact } from '../../../model/facts';
import { contextTokens } from '../../../model/tokens';
import type { AliasOf } from '../surfaces';

/** A span is dated at its request, and a reply at its end. */
const LONGEST_CALL_MS = 30 * MINUTE_MS;
const SAME_MOMENT_MS = 5000;

const USAGE = ['input', 'cacheRead', 'cacheWrite', 'output', 'reasoning', 'loggedUsd'] as const;
const CIRCUMSTANCES = ['model', 'stop', 'effort', 'version'] as const;

/** A better surface `overrides` what is known of a call. A lesser one only `completes` it. */
type Authority = 'overrides' | 'completes';

/** A way to pair: calls must have equal keys, not null, and lie within so long of each other. */
type Rule = [keyOf: (call: CallFact) => unknown, reachMs: number, onlyIf?: (known: CallFact) => boolean];

const isUncounted = ({ input }: CallFact) => input === null;

const rulesFor = (aliasOf: AliasOf): Rule[] => [
  [({ id }) => aliasOf(id) ?? null, Infinity],
  [(call) => (isUncounted(call) ? null : `${contextTokens(call)} ${call.output}`), Infinity],
  [({ output }) => output, LONGEST_CALL_MS, isUncounted],
  [({ thread }) => thread, SAME_MOMENT_MS],
  [({ thread }) => thread, LONGEST_CALL_MS, ({ output }) => output === null],
];

function merge(call: CallFact, account: CallFact, authority: Authority): void {
  if (authority === 'overrides' || isUncounted(call)) {
    for (const field of USAGE) call[field] = account[field] ?? call[field];
    call.surface = account.surface;
  }
  for (const field of [...USAGE, ...CIRCUMSTANCES])
    if (call[field] === null) Object.assign(call, { [field]: account[field] });
  // The events can't tell a reply that was cut off from one that ended.
  if (account.stop === 'length' || account.stop === 'refusal') call.stop = account.stop;
}

/** Adds what `accounts` say to the calls that they describe. Returns those that tell of calls not yet known. */
export function joinCalls(
  known: readonly CallFact[],
  accounts: readonly CallFact[],
  aliasOf: AliasOf,
  authority: Authority,
): CallFact[] {
  const free = new Set(known);
  const left = new Set(accounts);
  const mayBeOne = (a: CallFact, b: CallFact) => {
    const [first, second] = [aliasOf(a.id), aliasOf(b.id)];
    return a.purpose === b.purpose && (first === undefined || second === undefined || first === second);
  };

  for (const [keyOf, reachMs, onlyIf = () => true] of rulesFor(aliasOf)) {
    if (left.size === 0) break;
    const candidates = groupBy([...free].filter(onlyIf), keyOf);
    candidates.delete(null);
    for (const account of left) {
      const gap = ({ time }: CallFact) => Math.abs(time - account.time);
      let best: CallFact | undefined;
      for (const call of candidates.get(keyOf(account)) ?? [])
        if (free.has(call) && gap(call) <= reachMs && (!best || gap(call) < gap(best)) && mayBeOne(call, account))
          best = call;
      if (!best) continue;
      merge(best, account, authority);
      free.delete(best);
      left.delete(account);
    }
  }
  return [...left];
}
