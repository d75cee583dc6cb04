import { idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import { measureAll } from '../../io/measure';
import type { FactFields, FactSink, Id } from '../../model/facts';
import { numbered } from '../shared/ids';
import { addPrompt } from '../shared/prompts';
import { givesUp, joinTexts } from '../shared/messages';
import { addTitle, TitleRank } from '../shared/titles';
import type { Message, Part, State } from './line';
import { addImages, addTool, textsOf } from './tools';

/** A compression writes its summary and its copies in one go. */
const COPYING_MS = 1000;
const USAGE_LIMIT = /quota|usage limit|exhausted your/i;
/** What precedes a subagent's task, and what follows a prompt that names files. */
const AROUND_REQUEST =
  /^\s*<loaded_context>[^]*?<\/loaded_context>\s*|(?<!\n)\n*--- Content from referenced files ---[^]*/g;

const partsOf = ({ content }: Message): Part[] => (Array.isArray(content) ? content : []);

const wordsOf = (message: Message): Span[] =>
  message.content instanceof Span
    ? [message.content]
    : partsOf(message).flatMap(({ text, thought }) => (text && !thought ? text : []));

const textOf = (message: Message): string => joinTexts(wordsOf(message));

export const isContext = (message: Message): boolean => wordsOf(message)[0]?.startsWith('<session_context>') ?? false;

export const isSummary = (message: Message): boolean =>
  message.type === 'user' && !isContext(message) && textOf(message).includes('<state_snapshot>');

function usageOf({
  input,
  cached,
  tool,
  output,
  thoughts,
}: NonNullable<Message['tokens']>): Omit<FactFields<'call'>, 'id'> {
  // Early versions log zeros when a reply's last chunk has no usage.
  if (!input && !output && !thoughts) return { partial: true };
  return {
    input: input === undefined ? null : Math.max(0, input - (cached ?? 0)) + (tool ?? 0),
    cacheRead: cached,
    output: output === undefined ? thoughts : output + (thoughts ?? 0),
    reasoning: thoughts,
    partial: input === undefined || output === undefined,
  };
}

function addReply(message: Message, id: Id, state: State, facts: FactSink): void {
  const { tokens, model, thoughts = [], toolCalls = [] } = message;
  const text = textOf(message);
  // No stop reason is logged: a reply that calls no tool ends the turn.
  const stop = toolCalls.length > 0 ? 'tool' : text === '' ? null : 'end';
  if (tokens) facts.add('call', { id, model, stop, ...usageOf(tokens) });
  const thought = measureAll(thoughts.flatMap(({ subject, description }) => [subject ?? [], description ?? []].flat()));
  if (thought.bytes > 0)
    facts.add('content', { id: idOf(id, 'thoughts'), kind: 'reasoning', bytes: thought.bytes, call: id });
  if (text !== '') {
    const bytes = Buffer.byteLength(text);
    facts.add('content', { id, kind: 'assistant', bytes, call: id, givesUp: stop === 'end' && givesUp(text) });
  }
  const seen: Id[] = [];
  toolCalls.forEach((tool, i) => {
    facts.time = state.time;
    addTool(tool, numbered(idOf(id, tool.id ?? i), seen), id, state.cwd, facts);
  });
  state.unanswered = null;
}

function addUserMessage(message: Message, id: Id, state: State, facts: FactSink): void {
  const parts = partsOf(message);
  state.unanswered = id;
  // Tool results are logged with their calls too.
  if (parts.some(({ functionResponse }) => functionResponse)) return;
  const text = textOf(message);
  const request = text.replace(AROUND_REQUEST, '');
  addPrompt(facts, { id, text, request, origin: state.thread ? 'task' : 'typed' });
  addImages(parts, id, facts);
  if (!state.titled) addTitle(facts, request, TitleRank.Prompt);
  state.titled = true;
}

function addNotice(message: Message, id: Id, facts: FactSink): void {
  const text = textOf(message);
  if (text.startsWith('[API Error'))
    facts.add('mark', { id, kind: 'api-error', label: USAGE_LIMIT.test(text) ? 'limit' : null });
  else facts.add('mark', { id, kind: /^(?:Request|User) cancelled/.test(text) ? 'interrupt' : 'activity' });
}

/** Returns the message's type if that is unknown. */
export function addMessage(message: Message, id: Id, state: State, facts: FactSink): string | undefined {
  const { type = '(no type)', tokens } = message;
  state.time = message.timestamp ?? state.time;
  facts.time = state.time;
  if (type === 'info' || type === 'error' || type === 'warning') return void addNotice(message, id, facts);
  if (type !== 'user' && type !== 'gemini') return type;

  if (type === 'user' && isContext(message)) {
    const { bytes, hash } = measureAll(wordsOf(message));
    // Its id is the same in every session.
    facts.add('content', { id: idOf(id, state.session, state.thread), kind: 'instructions', bytes, hash });
    return undefined;
  }
  if (isSummary(message)) {
    state.summary = id;
    state.copyingSince = state.time;
    facts.add('mark', { id, kind: 'compaction' });
  } else if (tokens || state.time > (state.copyingSince ?? 0) + COPYING_MS) state.copyingSince = null;

  if (state.copyingSince !== null) {
    const kept = message.content instanceof Span ? [message.content] : partsOf(message).flatMap(textsOf);
    facts.add('content', { id: idOf(id, 'kept'), kind: 'summary', bytes: measureAll(kept).bytes });
  } else if (type === 'user') addUserMessage(message, id, state, facts);
  else addReply(message, id, state, facts);
  return undefined;
}
