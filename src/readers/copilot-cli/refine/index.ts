// Merges a session's surfaces (see surfaces.ts), taking each fact from the one that records it best.
import { groupBy } from '../../../model/collections';
import type { Fact, FactOf, Id, PromptFact, ToolCallFact } from '../../../model/facts';
import type { SessionFacts } from '../../reader';
import { interleave } from '../../shared/interleave';
import { TitleRank } from '../../shared/titles';
import { aliasesIn, isAlias, surfaceOf, untagged, type AliasOf, type Surface } from '../surfaces';
import { withForksSettled } from './forks';
import { splitSavedChats, withChatsJoined, withoutMovedTurns } from './hosted';
import { joinCalls } from './pairing';
import { TotalsReconciler } from './reconcile';
import { hostSums, shutdownSums } from './sums';
import { settleTraces, telemetryOf } from './telemetry';

const only = <T extends Fact['type']>(type: T, facts: readonly Fact[]) =>
  facts.filter((fact): fact is FactOf<T> => fact.type === type);

const UNSEEN = { origin: 'typed', bytes: 0, hash: 0, words: 0, cue: null, command: null, opening: null } as const;

/** A turn is stored when it ends, if at all, so its prompt is known and placed by its first call. */
function storedPrompts(store: readonly Fact[]): PromptFact[] {
  const prompts = new Map(only('prompt', store).map((prompt) => [prompt.id, prompt]));
  for (const start of only('mark', store)) {
    const prompt = prompts.get(start.id) ?? { ...start, ...UNSEEN, type: 'prompt', mentions: [], refersBack: false };
    prompts.set(start.id, { ...prompt, time: start.time });
  }
  return [...prompts.values()];
}

/**
 * A span doesn't say which call asked for its tool, nor a skill's text which tool call brought it: the last one did.
 */
function tieToCauses(facts: readonly Fact[]): void {
  const calls = new Map<string, Id>();
  let skillCalls: ToolCallFact[] = [];
  for (const fact of facts) {
    if (fact.type === 'call' && fact.purpose === null) calls.set(fact.thread, fact.id);
    else if (fact.type === 'prompt') skillCalls = skillCalls.filter(({ thread }) => thread !== fact.thread);
    else if (fact.type === 'toolCall') {
      fact.call ??= calls.get(fact.thread) ?? null;
      if (fact.role === 'skill') skillCalls.push(fact);
    } else if (fact.type === 'content' && fact.part === 'skill') {
      const cause = skillCalls.findLast(
        ({ thread, subject }) => thread === fact.thread && (subject ?? fact.label) === fact.label,
      );
      fact.toolCall = cause?.id ?? null;
      if (cause) cause.subject = fact.label;
    }
  }
}

/** Only the system prompt tells of `copilot -p`, and it can be logged after the prompt. */
function markScriptedPrompt(facts: readonly Fact[]): void {
  const abouts = facts.filter((fact) => fact.type === 'about').filter(({ thread }) => thread === '');
  const prompt = facts.find((fact) => fact.type === 'prompt');
  if (!prompt || !abouts.some(({ scripted }) => scripted)) return;
  prompt.origin = 'scripted';
  prompt.opening = abouts.find(({ titleRank }) => titleRank === (TitleRank.Prompt as number))?.title ?? null;
}

function refineSession({ facts }: SessionFacts, aliasOf: AliasOf, reconciler: TotalsReconciler): Fact[] {
  const bySurface = groupBy(facts, surfaceOf);
  for (const fact of facts) fact.thread = untagged(fact.thread);
  const on = (surface: Surface) => bySurface.get(surface)?.filter((fact) => !isAlias(fact)) ?? [];
  const [store, host] = [on('store'), on('host')];
  const events = withoutMovedTurns(on('events'), host);
  const telemetry = telemetryOf(on('otel'), [...events, ...store], aliasOf);

  const logged = only('call', events);
  const own = logged.filter(({ inherited }) => !inherited);
  const onlyStored = joinCalls(own, only('call', store), aliasOf, 'overrides');
  const onlyTraced = joinCalls([...own, ...onlyStored], telemetry.calls, aliasOf, 'completes');
  const calls = [...logged, ...onlyStored, ...onlyTraced];
  // Totals with the cache split come first, as the others can only be used where nothing else is known.
  const remainders = reconciler.settle(calls, [
    ...telemetry.mergedSpans,
    ...shutdownSums(events),
    ...telemetry.summaries,
    ...hostSums(host, only('prompt', events), calls.length > 0),
  ]);

  const hasEvents = logged.length > 0 || events.some(({ type }) => type === 'prompt');
  const stored = hasEvents ? [] : storedPrompts(store);
  const traced = hasEvents ? [] : telemetry.prompts;
  const prompts = stored.length >= traced.filter(({ thread }) => thread === '').length ? stored : traced;
  const extras = [...prompts, ...onlyStored, ...onlyTraced, ...remainders, ...telemetry.always];
  if (!hasEvents) extras.push(...telemetry.events);

  const merged = interleave(
    events.filter(({ type }) => type !== 'total'),
    extras,
  );
  tieToCauses(merged);
  markScriptedPrompt(merged);
  // The first folder stands, and the last title of the highest rank.
  return merged.concat(only('about', [...store, ...on('workspace'), ...host]), telemetry.abouts);
}

export function refine(sessions: SessionFacts[]): SessionFacts[] {
  const aliasOf = aliasesIn(sessions.flatMap(({ facts }) => facts));
  const reconciler = new TotalsReconciler();
  const { own, saved } = splitSavedChats(sessions, aliasOf);
  const settled = withChatsJoined(withForksSettled(settleTraces(own, aliasOf)));
  return [...settled.map((session) => ({ ...session, facts: refineSession(session, aliasOf, reconciler) })), ...saved];
}
