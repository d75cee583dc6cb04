// Turns conversations and their messages into facts. Ids hold across layouts, so a migrated message counts once.
import { idOf } from '../../io/hash';
import { measureText } from '../../io/measure';
import type { FactSink, Id, MarkKind } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import type { ReadProblems } from '../shared/formats';
import { numbered } from '../shared/ids';
import { asText } from '../shared/json-values';
import { givesUp } from '../shared/messages';
import { addPrompt } from '../shared/prompts';
import { addTitle, TitleRank } from '../shared/titles';
import { countOf, type Conversation, type Info, type Message, type Part } from './records';
import { addIfImage, addTool } from './tools';
import { callOf } from './usage';

const PLACEHOLDER_TITLE = /^(?:New|Child) session - \d{4}-/;
const USAGE_LIMIT = /usage limit|usage exceeded|quota|limit reached/i;
const BOOKKEEPING = /^(?:shell|skill|(?:agent|model|location)-switched)$/;
const OUTCOMES = new Map<unknown, MarkKind>([
  ['failed', 'api-error'],
  ['interrupted', 'interrupt'],
]);

export const endTimeOf = ({ info, createdAt }: Message): number =>
  Math.max(countOf(info.time?.completed) ?? 0, createdAt + 1);

/** Places the sink in a conversation, and says what is known of it. */
export function addConversation(conversation: Conversation, facts: FactSink): void {
  const { id, root, cwd, repository, title, createdAt, forkedFrom } = conversation;
  facts.session = root;
  facts.thread = id === root ? '' : id;
  facts.time = createdAt;
  facts.position = null;
  facts.inherited = false;
  facts.add('about', { id: idOf(id), cwd, root: repository, parent: forkedFrom });
  if (!PLACEHOLDER_TITLE.test(title ?? '')) addTitle(facts, title, TitleRank.Agent);
}

export const messageText = (parts: readonly Part[], injected: boolean): string =>
  parts
    .filter(({ type, synthetic, ignored }) => type === 'text' && !ignored && Boolean(synthetic) === injected)
    .flatMap(({ text }) => asText(text) || [])
    .join('\n');

function addUserMessage({ parts, createdAt }: Message, id: Id, conversation: Conversation, facts: FactSink): void {
  // A command that runs in a subagent leaves its text in a part of its own.
  const subtask = parts.find(({ type }) => type === 'subtask');
  const text = messageText(parts, false) || asText(subtask?.prompt);
  if (text) {
    const command = asText(subtask?.command);
    addPrompt(facts, { id, text, origin: facts.thread ? 'task' : 'typed', command: command && `/${command}` });
    if (createdAt === conversation.openedAt) addTitle(facts, text, TitleRank.Prompt);
  }
  const { bytes, hash } = measureText(messageText(parts, true));
  if (bytes > 0) facts.add('content', { id, kind: 'instructions', bytes, hash });
  for (const [i, file] of parts.filter(({ type }) => type === 'file').entries()) {
    const path = asText(file.source?.path);
    if (path) facts.add('mark', { id: idOf(id, i), kind: 'file-given', label: resolvePath(path, conversation.cwd) });
    addIfImage(file, idOf(id, i), facts);
  }
}

function addEnding({ error, finish, summary }: Info, id: Id, facts: FactSink): void {
  if (!error) {
    if (finish === 'stop' && summary !== true) facts.add('mark', { id, kind: 'turn-end' });
  } else if (/abort|interrupt/i.test(asText(error.name) ?? '')) facts.add('mark', { id, kind: 'interrupt' });
  else {
    const isLimit = USAGE_LIMIT.test(asText(error.data?.message) ?? '');
    facts.add('mark', { id, kind: 'api-error', label: isLimit ? 'limit' : null });
  }
}

function addReply(
  message: Message,
  id: Id,
  { cwd, version }: Conversation,
  facts: FactSink,
  problems: ReadProblems,
): void {
  const { info, parts, createdAt } = message;
  // A message repeats its step's usage. Before 1.0 it could have several steps, and repeated only the last.
  const steps = parts.filter(({ type }) => type === 'step-finish');
  const callAt = (step: number) => (step === 0 ? id : idOf(id, 'step', step));
  // Kilo adds what its subagents spent to the message's cost, so only a step has the call's own.
  const only = { tokens: steps[0]?.tokens ?? info.tokens, cost: steps[0]?.cost ?? info.cost };
  for (const [step, usage] of (steps.length > 1 ? steps : [only]).entries()) {
    const call = callOf(callAt(step), usage, info, steps[step]?.reason ?? info.finish, version);
    if (call) facts.add('call', call);
  }

  let step = 0;
  let texts = 0;
  const tools: Id[] = [];
  for (const part of parts) {
    const call = callAt(Math.min(step, Math.max(0, steps.length - 1)));
    const text = asText(part.text);
    facts.time = createdAt;
    if (part.type === 'step-finish') step++;
    else if (part.type === 'tool') {
      const toolCall = numbered(idOf(id, 'tool', asText(part.callID) ?? ''), tools);
      problems.attempt(() => addTool(part, toolCall, call, cwd, facts));
    } else if (part.type === 'text' || part.type === 'reasoning') {
      const kind = part.type === 'reasoning' ? 'reasoning' : info.summary === true ? 'summary' : 'assistant';
      const isFinal = kind === 'assistant' && info.finish !== 'tool-calls';
      const place = idOf(id, texts++);
      if (text)
        facts.add('content', {
          id: place,
          kind,
          bytes: Buffer.byteLength(text),
          call,
          givesUp: isFinal && givesUp(text),
        });
    }
  }
  facts.time = endTimeOf(message);
  addEnding(info, id, facts);
}

/** The sink must be in the message's conversation. */
export function addMessage(
  message: Message,
  conversation: Conversation,
  facts: FactSink,
  problems: ReadProblems,
): void {
  const { info, parts, createdAt } = message;
  const id = idOf(message.id);
  facts.time = createdAt;
  facts.position = message.position;
  // A fork's copies get new ids and keep their times.
  facts.inherited = createdAt < conversation.copiedBefore;
  problems.attempt(() => {
    const compaction = parts.find(({ type }) => type === 'compaction');
    if (compaction)
      facts.add('mark', { id: idOf(id, 'compaction'), kind: 'compaction', label: compaction.auto ? 'auto' : 'manual' });
    if (info.role === 'user') addUserMessage(message, id, conversation, facts);
    else if (info.role === 'assistant') addReply(message, id, conversation, facts, problems);
    else if (info.role === 'idle') facts.add('mark', { id, kind: OUTCOMES.get(info.outcome) ?? 'turn-end' });
    else if (!BOOKKEEPING.test(asText(info.role) ?? '')) problems.noteUnknown(info.role);
  });
}
