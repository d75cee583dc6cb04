import { combine, idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import { measureAll } from '../../io/measure';
import type { CallFact, FactFields, FactSink, Id } from '../../model/facts';
import { numbered } from '../shared/ids';
import { addPrompt } from '../shared/prompts';
import { addEnding, addImage, addReply, addText, joinTexts, textsIn } from '../shared/messages';
import { addTitle, TitleRank } from '../shared/titles';
import { originOf, type Block, type Message, type State, type Usage } from './line';
import { addToolOutput, addToolUse } from './tools';

const STOPS = new Map<string | undefined, CallFact['stop']>([
  ['stop', 'end'],
  ['toolUse', 'tool'],
  ['length', 'length'],
  ['aborted', 'aborted'],
  ['error', 'error'],
]);

/** `/skill:name` is logged as the skill's text, followed by what was typed. */
const SKILL = /^<skill name="([^"]{1,80})"[^]*?<\/skill>\s*/;

/** pi sends a mistyped command to the model. It makes a poor title. */
const SAYS_NOTHING = /^(?:\/[\w-]*)?\s*$/;

type Content = Message['content'];
type Spent = Pick<Message, 'usage' | 'model' | 'provider'>;

const blocksOf = (content: Content): readonly Block[] => (content instanceof Span ? [] : (content ?? []));

export const textsOf = (content: Content): Span[] => (content instanceof Span ? [content] : textsIn(content));

/** Usage starts as zeros, which stay when a stream breaks or the provider reports none. */
const isReported = (usage: Usage | undefined): usage is Usage =>
  Boolean(usage?.input || usage?.cacheRead || usage?.cacheWrite || usage?.output);

function callOf(id: Id, { usage, model, provider }: Spent, state: State): FactFields<'call'> {
  const call = { id, model: model ?? state.model, provider: provider ?? state.provider, madeIn: originOf(state) };
  if (!isReported(usage)) return { ...call, partial: true };
  const { cost, ...counts } = usage;
  return { ...call, ...counts, loggedUsd: cost?.total || null };
}

export function addSideCall(id: Id, spent: Spent, purpose: CallFact['purpose'], state: State, facts: FactSink): void {
  if (isReported(spent.usage)) facts.add('call', { ...callOf(id, spent, state), purpose });
}

function addImages(content: Content, id: Id, facts: FactSink, toolCall?: Id): void {
  blocksOf(content).forEach(({ type, data }, i) => {
    if (type === 'image') addImage(facts, combine(id, i), data?.bytes, toolCall);
  });
}

function readUser({ content }: Message, sent: number, state: State, facts: FactSink): void {
  const text = joinTexts(textsOf(content));
  const id = idOf('user', sent, text);
  const skill = SKILL.exec(text);
  const command = skill ? `/skill:${skill[1]}` : undefined;
  const request = skill ? `${command} ${text.slice(skill[0].length)}` : text;
  addPrompt(facts, { id, text, origin: 'typed', command, request });
  addImages(content, id, facts);
  if (state.isTitled || SAYS_NOTHING.test(text)) return;
  state.isTitled = true;
  addTitle(facts, request, TitleRank.Prompt);
}

function readAssistant(message: Message, sent: number, state: State, facts: FactSink): void {
  const { usage, model = null, provider = null } = message;
  const id = idOf('assistant', sent, model ?? '', usage?.input ?? 0, usage?.cacheRead ?? 0, usage?.output ?? 0);
  const stop = STOPS.get(message.stopReason) ?? null;
  const blocks = blocksOf(message.content);
  Object.assign(state, { call: id, answered: [], model, provider });
  if (isReported(usage) || blocks.length > 0)
    facts.add('call', { ...callOf(id, message, state), stop, effort: state.effort });

  // pi neither runs the tools of a broken reply nor sends it to the model again.
  if (stop !== 'aborted' && stop !== 'error') {
    const asked: Id[] = [];
    blocks.forEach((block, i) => {
      if (block.type === 'toolCall') addToolUse(block, numbered(combine(id, block.id ?? 0), asked), state, facts);
      else if (block.thinking) addText(facts, combine(id, i), 'reasoning', block.thinking, id);
      else if (block.text) addReply(facts, combine(id, i), block.text.text(), id, stop !== 'tool');
    });
  }
  if (originOf(state) === null) addEnding(facts, id, stop, message.errorMessage?.head(400));
}

/** Returns the message's role if that is unknown. */
export function readMessage(message: Message, state: State, facts: FactSink): string | undefined {
  const { role = '(no role)', content, output, timestamp: sent = state.time } = message;
  if (role === 'user') readUser(message, sent, state, facts);
  else if (role === 'assistant') readAssistant(message, sent, state, facts);
  else if (role === 'toolResult') {
    const id = numbered(combine(state.call, message.toolCallId ?? 0), state.answered);
    addToolOutput(id, message, textsOf(content), facts);
    addImages(content, id, facts, id);
    // What a tool spent on models of its own, in any number of requests.
    addSideCall(id, message, 'sum', state, facts);
  } else if (role === 'bashExecution') {
    if (output && !message.excludeFromContext) addText(facts, idOf(role, sent, output.hash), 'user', output);
  } else if (role === 'custom' || role === 'hookMessage' || role === 'system') {
    const text = measureAll(textsOf(content));
    addText(facts, idOf('injected', sent, text.hash), 'instructions', text);
  } else return `message/${role}`;
  return undefined;
}
