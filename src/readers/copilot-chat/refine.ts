// The stores describe the same turns, and the richer ones expire. So each turn takes its usage from one of them.
import type { Fact, Id } from '../../model/facts';
import { contextTokens, sumOf, totalTokens } from '../../model/tokens';
import type { SessionFacts } from '../reader';
import { interleave } from '../shared/interleave';
import { withoutDrawnTools } from './drawn-tools';
import { Covers } from './request';
import { callFactsIn, mainCallsIn, totalFactsIn, withCredits, withOwnTokens } from './totals';
import { beginsTurn, chatTurnsOf, endsTurn, type ChatTurn } from './turns';

/** Of the two stores with a record for each call: the one that saw more, else the one with credits, else the traces. */
function fullestSpans({ debug, traces }: ChatTurn): Fact[] {
  const tokens = (facts: Fact[]) =>
    sumOf(callFactsIn(facts), (call) => (call.purpose === 'side' ? 0 : totalTokens(call))) ?? -1;
  const credits = (facts: Fact[]) => Number(callFactsIn(facts).some(({ billed }) => billed));
  return (tokens(debug) - tokens(traces) || credits(debug) - credits(traces)) > 0 ? debug : traces;
}

/** A span doesn't name the call that it came from, which is the last before it. */
function tieToCalls(spans: readonly Fact[]): void {
  const latest = new Map<string, Id>();
  for (const fact of spans) {
    if (fact.type === 'call' && fact.purpose === null) latest.set(fact.thread, fact.id);
    else if (fact.type === 'toolCall' || (fact.type === 'content' && fact.kind === 'assistant'))
      fact.call = latest.get(fact.thread) ?? null;
  }
}

/** What spans add to a saved turn that has its own rounds, with their replies and tool calls. */
const addsToSavedTurn = (fact: Fact) =>
  fact.thread !== '' ||
  fact.type === 'call' ||
  (fact.type === 'mark' && fact.kind === 'hook') ||
  (fact.type === 'content' && fact.part !== null);

/** A saved turn's conversation, with the usage of its spans. */
function withSpanUsage(chat: readonly Fact[], spans: readonly Fact[]): Fact[] {
  const rounds = mainCallsIn(chat);
  const steps = mainCallsIn(spans);
  // Too few spans either lag behind, or lack the turn's start, which was cut or came before logging began.
  const [last] = totalFactsIn(chat, Covers.LastCall);
  const lags = steps.length < rounds.length && !!last?.input && last.input !== contextTokens(steps.at(-1)!);
  if (lags) rounds.at(-1)!.input = last.input;
  const first = lags ? 0 : Math.max(0, rounds.length - steps.length);
  const pairs = rounds.slice(first, first + steps.length).map((round, i) => [round, steps[i]!] as const);
  for (const [round, step] of pairs) {
    const { id, stop, version, provider, source, position } = round;
    Object.assign(round, step, { id, stop, version, provider, source, position });
  }
  // Older rounds have no times, so what each one wrote takes its span's.
  let time = 0;
  for (const fact of chat.slice(1)) {
    time = Math.max(time, fact.time);
    fact.time = time;
  }

  const paired = new Set<Fact>(pairs.map(([, step]) => step));
  const added = spans.filter((fact) => addsToSavedTurn(fact) && !paired.has(fact));
  const [prompt, ...saved] = chat.filter((fact) => fact.type !== 'call' || fact.purpose === null);
  const main = interleave(
    saved,
    added.filter(({ thread }) => thread === ''),
  );
  return [prompt!, ...main, ...added.filter(({ thread }) => thread !== '')];
}

function factsOf(turn: ChatTurn): Fact[] {
  // A turn gets its rounds only when it ends.
  const rounds = mainCallsIn(turn.chat).length;
  const chat = withoutDrawnTools(turn.chat, (thread) => thread === '' && rounds > 0);
  const spans = fullestSpans(turn);
  tieToCalls(spans);
  // Some builds write a prompt to the debug log of every open chat.
  if (chat.length === 0) return callFactsIn(spans).length > 0 ? spans : [];
  const steps = mainCallsIn(spans).length;
  const hasSums = totalFactsIn(chat, Covers.ModelInTurn).length > 0;
  if (steps === 0 || (hasSums && steps < rounds))
    return [
      ...withOwnTokens(chat),
      ...callFactsIn(spans).filter(({ purpose }) => purpose === 'side' || (!hasSums && purpose === null)),
    ];
  const hasSubagents = spans.some(({ type, thread }) => type === 'toolCall' && thread !== '');
  if (rounds > 0)
    return withSpanUsage(
      withoutDrawnTools(chat, () => hasSubagents),
      spans,
    );
  const told = spans.filter((fact) => !beginsTurn(fact) && !endsTurn(fact));
  return [chat[0]!, ...told, ...chat.filter(endsTurn)];
}

export function refine(family: SessionFacts[]): SessionFacts[] {
  const turnsBySession = family.map(({ facts }) => chatTurnsOf(facts.filter(({ type }) => type !== 'about')));
  // A fork repeats its parent's rounds under prompts with new ids and times.
  const firstRound = ({ chat }: ChatTurn) => mainCallsIn(chat)[0]?.id;
  const firstAsked = new Map<Id, number>();
  for (const turn of turnsBySession.flat()) {
    const round = firstRound(turn);
    if (round !== undefined) firstAsked.set(round, Math.min(turn.prompt!.time, firstAsked.get(round) ?? Infinity));
  }

  return family.map((session, i) => {
    const facts = turnsBySession[i]!.flatMap((turn) => {
      const isCopy = (turn.prompt?.time ?? 0) > (firstAsked.get(firstRound(turn) ?? -1) ?? Infinity);
      const counted = withCredits(factsOf(turn), totalFactsIn(turn.chat, Covers.Turn)[0]).filter(
        ({ type }) => type !== 'total',
      );
      if (isCopy) for (const fact of counted) fact.inherited = true;
      return counted;
    });
    return { ...session, facts: [...session.facts.filter(({ type }) => type === 'about'), ...facts] };
  });
}
