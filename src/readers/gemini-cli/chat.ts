// A chat is JSON Lines or, in early versions, one document with the same header and messages.
import path from 'node:path';
import { idOf } from '../../io/hash';
import { scanLines } from '../../io/json/lines';
import type { Span } from '../../io/json/span';
import type { FactSink, Id } from '../../model/facts';
import { documentFormat, lineFormat } from '../shared/formats';
import { addTitle, TitleRank } from '../shared/titles';
import { line as shape, type Line, type Message, State } from './line';
import { addMessage, isContext, isSummary } from './messages';
import { workingDirectoryOf } from './project';
import { quote, type RawMessage } from './quote';

function start(file: string, touched?: string[]): State {
  const { dir, name } = path.parse(file);
  const folder = path.basename(dir);
  const cwd = workingDirectoryOf(file, touched);
  return folder === 'chats' ? new State(name, '', cwd) : new State(folder, name, cwd);
}

/** A subagent's `summary` is its result. */
function addSummary(summary: Span | undefined, { thread }: State, facts: FactSink): void {
  if (thread === '' && summary?.isText) addTitle(facts, summary.text(), TitleRank.Agent);
}

/** A header recurs when a session is resumed. The first stands. */
function addHeader({ startTime, kind, summary }: Line, id: string, state: State, facts: FactSink): void {
  if (state.headed) return;
  state.headed = true;
  if (state.thread === '') state.session = id;
  facts.session = state.session;
  if (state.thread !== '' || kind === 'subagent') state.thread = id;
  facts.thread = state.thread;
  state.time = startTime ?? state.time;
  facts.time = state.time;
  facts.add('about', { id: idOf(id), cwd: state.cwd });
  addSummary(summary, state, facts);
}

/** Version 0.55 writes all messages again whenever history changes. Only there is a compression logged. */
function addRewrittenHistory(messages: readonly Message[], state: State, facts: FactSink): void {
  let isNew = false;
  for (const message of messages) {
    if (message.id === undefined) continue;
    isNew ||= message.id !== state.summary && isSummary(message);
    if (isNew || message.tokens || isContext(message)) addMessage(message, message.id, state, facts);
  }
}

/** What leaves the conversation was billed all the same. */
function addRewind(to: Id, state: State, facts: FactSink): void {
  facts.add('mark', { id: idOf(to, 'rewind'), kind: 'rewind' });
  // Taking back a message that got no reply is all that a headless run logs of a failed request.
  if (to === state.unanswered) facts.add('mark', { id: idOf(to, 'failed'), kind: 'api-error' });
}

function read(line: Line, state: State, facts: FactSink): string | undefined {
  const { id, sessionId, $set, $patch, $rewindTo } = line;
  facts.session = state.session;
  facts.thread = state.thread;
  facts.time = state.time;
  if (id !== undefined) return addMessage(line, id, state, facts);
  if (sessionId !== undefined) addHeader(line, sessionId, state, facts);
  else if ($set) {
    addSummary($set.summary, state, facts);
    addRewrittenHistory($set.messages ?? [], state, facts);
    if ($set.messages || $set.sessionId) state.copyingSince = null;
  } else if ($patch) {
    const [removed] = $patch.removeIds ?? [];
    if (removed !== undefined && state.copyingSince === null) addRewind(removed, state, facts);
    state.copyingSince = null;
  } else if ($rewindTo !== undefined) addRewind($rewindTo, state, facts);
  else return '(no type)';
  return undefined;
}

export const chatLines = lineFormat({ shape, start, read, quote });

const pathsIn = (messages: readonly (RawMessage | null)[]): string[] =>
  messages
    .flatMap((message) => message?.toolCalls ?? [])
    .map((tool) => tool?.args?.file_path ?? tool?.args?.absolute_path)
    .filter((file) => typeof file === 'string');

/** Each message is scanned as the line that it would be today. Its position is its index. */
export const chatDocument = documentFormat({
  read(document: { messages?: RawMessage[] } | null, file, facts) {
    if (!Array.isArray(document?.messages)) throw new Error('It is not a chat: it has no list of messages.');
    const { messages, ...header } = document;
    const state = start(file, pathsIn(messages));
    let skipped = 0;
    [header, ...messages].forEach((record, i) => {
      let bytes = Buffer.from(`${JSON.stringify(record)}\n`);
      const pull = (into: Buffer, at: number, length: number) => {
        const got = bytes.copy(into, at, 0, Math.min(length, bytes.length));
        bytes = bytes.subarray(got);
        return got;
      };
      facts.position = i === 0 ? null : i - 1;
      skipped += scanLines(pull, 0, shape, (line) => read(line, state, facts) === undefined).skipped;
    });
    return skipped;
  },
  quote: ({ messages }: { messages?: RawMessage[] }, position) => quote(messages?.[position] ?? {}),
});
