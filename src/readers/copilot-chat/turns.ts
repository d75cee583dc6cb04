// Lines up what the three stores say of each turn. They share no id for it, so prompts and times decide.
import { MINUTE_MS } from '../../model/calendar';
import type { Fact, PromptFact } from '../../model/facts';

type LogKind = 'chat' | 'debug' | 'traces';

/** In a remote window, two machines' clocks date the stores. */
const MOST_SKEW_MS = MINUTE_MS;
/** The debug log and the traces date one prompt this closely. */
const SAME_MOMENT_MS = 1000;
const ENDINGS = new Set(['turn-end', 'interrupt', 'api-error']);

export interface ChatTurn extends Record<LogKind, Fact[]> {
  readonly prompt: PromptFact | null;
  /** By the clock of the spans, where they have the prompt. */
  start: number;
  end: number;
}

const logKindOf = ({ source }: Fact): LogKind =>
  source.endsWith('.db') ? 'traces' : /[\\/]debug-logs[\\/][^\\/]+[\\/][^\\/]+$/.test(source) ? 'debug' : 'chat';

export const beginsTurn = (fact: Fact): fact is PromptFact => fact.type === 'prompt' && fact.thread === '';

export const endsTurn = (fact: Fact): boolean => fact.type === 'mark' && fact.thread === '' && ENDINGS.has(fact.kind);

const turnAt = (prompt: PromptFact | null, start: number, end: number): ChatTurn => ({
  prompt,
  start,
  end,
  chat: [],
  debug: [],
  traces: [],
});

function savedTurns(facts: readonly Fact[]): ChatTurn[] {
  const turns: ChatTurn[] = [];
  for (const fact of facts) {
    if (beginsTurn(fact)) turns.push(turnAt(fact, fact.time, Infinity));
    const turn = turns.at(-1);
    turn?.chat.push(fact);
    if (turn && endsTurn(fact)) turn.end = fact.time;
  }
  return turns;
}

/** Finds the turn that a span's prompt repeats, or else adds one. */
function placePrompt(turns: ChatTurn[], prompt: PromptFact): void {
  const distance = (turn: ChatTurn) => Math.abs(turn.start - prompt.time);
  const isNewTo = (turn: ChatTurn) => !turn[logKindOf(prompt)].some(beginsTurn);
  const [same] = turns
    .filter((turn) => turn.prompt?.hash === prompt.hash && distance(turn) <= MOST_SKEW_MS && isNewTo(turn))
    .sort((a, b) => distance(a) - distance(b));
  if (same) same.start = same.debug.length + same.traces.length > 0 ? Math.min(same.start, prompt.time) : prompt.time;
  const latest = turns.findLast(({ start }) => start <= prompt.time + SAME_MOMENT_MS);
  let turn = same ?? (latest && prompt.time <= latest.end ? latest : undefined);
  if (!turn) {
    turn = turnAt(prompt, prompt.time, prompt.time + SAME_MOMENT_MS);
    turns.splice(latest ? turns.indexOf(latest) + 1 : 0, 0, turn);
  }
  if (isNewTo(turn)) turn[logKindOf(prompt)].push(prompt);
}

/** A session's turns in order. Within one, a saved chat's facts keep their order, and spans go by time. */
export function chatTurnsOf(facts: readonly Fact[]): ChatTurn[] {
  const turns = savedTurns(facts.filter((fact) => logKindOf(fact) === 'chat')).sort((a, b) => a.start - b.start);
  const spans = facts.filter((fact) => logKindOf(fact) !== 'chat').sort((a, b) => a.time - b.time);
  for (const prompt of spans.filter(beginsTurn)) placePrompt(turns, prompt);
  const before = turnAt(null, 0, 0);
  let index = -1;
  for (const fact of spans) {
    if (beginsTurn(fact)) continue;
    while ((turns[index + 1]?.start ?? Infinity) <= fact.time) index++;
    // The title is asked for just before the first turn begins.
    const first = turns[0] && turns[0].start - fact.time <= MOST_SKEW_MS ? turns[0] : before;
    (turns[index] ?? first)[logKindOf(fact)].push(fact);
  }
  return [before, ...turns];
}
