import { listOf } from '../../format/text';
import { formatTokens, plural } from '../../format/units';
import { isBaseline, type Session, type Thread } from '../../model/session';
import { contextTokens, sumOf } from '../../model/tokens';
import type { Ledger } from '../attribution/ledger';
import { cacheLifeAt, type Rebuild } from '../attribution/rebuilds';
import { hasExpired, rebuildFinding } from './cache-expired';
import { compactAction, defineDetector, isAttended, type Detection } from './detector';
import { hitLimit, paysToCompact } from './pauses';

const BETWEEN_TASKS = 'between tasks: a shorter context is cheaper to rebuild';

/** By call: that it was the first to be sent new tool definitions, or a new system prompt. */
function newSetupsIn({ contextPieces, marks, calls }: Thread): Map<number, string> {
  const setups = new Map<number, string>();
  const hashes = new Map<string | null, number | null>();
  for (const { part, hash, seenBy } of contextPieces.filter(isBaseline)) {
    if (hashes.has(part) && hashes.get(part) !== hash) setups.set(seenBy, part === 'tools' ? 'tools' : 'system prompt');
    hashes.set(part, hash);
  }
  const told = new Map(
    marks.filter(({ fact }) => fact.kind === 'cache-miss').map(({ fact }) => [fact.target, fact.label]),
  );
  for (const [call, { fact }] of calls.entries()) if (told.has(fact.id)) setups.set(call, told.get(fact.id)!);
  return setups;
}

/** The latest earlier call on the same model. Each model has a cache of its own. */
const lastOnModelOf = ({ calls }: Thread, call: number) =>
  calls.findLastIndex(({ fact }, i) => i < call && fact.purpose === null && fact.model === calls[call]!.fact.model);

/** Going back to a model whose cache should still be there is no reason to miss that too. */
function missesOwnCache(thread: Thread, call: number): boolean {
  const last = lastOnModelOf(thread, call);
  if (last === -1) return false;
  const [before, after] = [thread.calls[last]!.fact, thread.calls[call]!.fact];
  return after.time - before.time <= cacheLifeAt(thread, last).ms && after.cacheRead! < contextTokens(before) / 2;
}

/** What the log shows to have changed between the two calls. */
function causesOf(thread: Thread, { previous, call }: Rebuild, newSetups: ReadonlyMap<number, string>): string[] {
  const [before, after] = [thread.calls[previous]!.fact, thread.calls[call]!.fact];
  const differs = (field: 'model' | 'effort' | 'version') =>
    before[field] !== null && after[field] !== null && before[field] !== after[field];
  return [
    differs('model') && !missesOwnCache(thread, call) && 'model',
    differs('effort') && 'effort',
    before.tier !== after.tier && 'speed',
    newSetups.get(call),
    differs('version') && 'agent version',
  ].filter((cause) => typeof cause === 'string');
}

/** Vendors evict at will, which no user can prevent. So these are one piece of advice, and no waste. */
function unexplained(ledger: Ledger, rebuilds: readonly Rebuild[], session: Session): Detection {
  const { call, time, evidence } = rebuildFinding(
    ledger,
    rebuilds.reduce((most, rebuild) => (rebuild.lost > most.lost ? rebuild : most)),
  );
  const tokens = sumOf(rebuilds, ({ lost }) => lost);
  const { calls } = ledger.thread;
  // Losses that come with prompts point to something in the agent's set-up that changes at each one.
  const atPrompts = rebuilds.filter((rebuild) => calls[rebuild.previous]!.turn !== calls[rebuild.call]!.turn).length;
  const when = atPrompts > 1 ? ` (${atPrompts} at a new prompt)` : '';
  const often = rebuilds.length > 1 ? ` ${plural(rebuilds.length, 'time')}${when}` : '';
  return {
    call,
    time,
    evidence,
    tokens,
    subject: 'no cause logged',
    cause: 'no cause logged',
    isActionable: false,
    message: `The cache was lost${often} for no reason that the log shows, so ${formatTokens(tokens)} tokens were paid for afresh.`,
    shownUsd: sumOf(rebuilds, (rebuild) => ledger.prices[rebuild.call]?.rebuildUsd ?? null),
    action: compactAction(session, BETWEEN_TASKS),
    details: { causes: [], rebuilds: rebuilds.length, atPrompts },
  };
}

/** What a user chooses. An agent changes its tools and system prompt by itself too, and the log doesn't say who did. */
const CHOICES = ['model', 'effort', 'speed'];

/** An agent leaves a faster tier by itself when it is rate-limited there, and later goes back to it. */
function mayBeFallback({ calls }: Thread, call: number): boolean {
  const { tier } = calls[call]!.fact;
  return tier === null || calls.slice(0, call).some(({ fact }) => fact.tier === tier);
}

function explained(ledger: Ledger, rebuild: Rebuild, causes: readonly string[], session: Session): Detection {
  const { thread } = ledger;
  const { claims, ...found } = rebuildFinding(ledger, rebuild);
  const turns = [rebuild.previous, rebuild.call].map((call) => thread.turns[thread.calls[call]!.turn]);
  // A command or a skill can name a model for its own turn, so the user chose neither that nor the change back.
  const isReturn = causes.includes('model') && lastOnModelOf(thread, rebuild.call) !== -1;
  const isFallback = causes.every((cause) => cause === 'speed') && mayBeFallback(thread, rebuild.call);
  const isByUser = !isReturn && !isFallback && turns[0] !== turns[1] && turns.every((turn) => !turn?.prompt?.command);
  const couldCompact = isByUser && isAttended(thread, session) && !hitLimit(thread, rebuild);
  const isChoice = causes.some((cause) => CHOICES.includes(cause));
  const loadedTool =
    !isChoice &&
    causes.includes('tools') &&
    thread.toolCalls.some(({ call, fact }) => call === rebuild.previous && fact.name === session.agent.toolLoader);
  const cause = loadedTool ? 'the agent loaded a tool' : `change of ${listOf(causes)}`;
  const what = loadedTool ? `The agent loaded a tool with ${session.agent.toolLoader}, which` : `A ${cause}`;
  return {
    subject: cause,
    cause,
    ...found,
    // The agent's own doing is no money that the user could have kept.
    ...(loadedTool ? { shownUsd: claims[0].usd } : { claims }),
    message: `${what} emptied the cache, so ${formatTokens(rebuild.lost)} tokens were paid for afresh.`,
    action: compactAction(
      session,
      isChoice ? `before you change the ${listOf(causes.filter((one) => CHOICES.includes(one)))}` : BETWEEN_TASKS,
    ),
    isActionable: isChoice && couldCompact && paysToCompact(ledger, rebuild),
    details: { causes, rebuilds: 1 },
  };
}

export const cacheBust = defineDetector({
  kind: 'cache-bust',
  label: 'Lost cache',
  detect(ledger, session) {
    const busts = ledger.rebuilds.filter((rebuild) => !hasExpired(ledger.thread, rebuild));
    if (busts.length === 0) return [];
    const newSetups = newSetupsIn(ledger.thread);
    const withoutCause = busts.filter((rebuild) => causesOf(ledger.thread, rebuild, newSetups).length === 0);
    const found = busts.flatMap((rebuild) => {
      const causes = causesOf(ledger.thread, rebuild, newSetups);
      return causes.length > 0 ? explained(ledger, rebuild, causes, session) : [];
    });
    return withoutCause.length > 0 ? [...found, unexplained(ledger, withoutCause, session)] : found;
  },
});
