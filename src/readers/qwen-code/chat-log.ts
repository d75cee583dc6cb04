import path from 'node:path';
import { combine, idOf } from '../../io/hash';
import { measureAll } from '../../io/measure';
import type { FactSink, Id } from '../../model/facts';
import { lineFormat } from '../shared/formats';
import { addPrompt } from '../shared/prompts';
import { addEnding, addImage, addReply, addText, joinTexts, textsIn } from '../shared/messages';
import { addTitle, TitleRank } from '../shared/titles';
import { callOf, readTelemetry } from './calls';
import { line as shape, type Line, type Part, State } from './line';
import { quote } from './quote';
import { addToolOutput, addToolUse } from './tools';

/** Other subtypes of a user's line come from the agent itself, such as a notification. */
const PROMPTS = new Set([undefined, 'mid_turn_user_message', 'cron']);

function addPlace({ cwd, gitBranch, agentName, forkedFrom }: Line, state: State, facts: FactSink): void {
  if (state.isPlaced || cwd === undefined) return;
  state.isPlaced = true;
  facts.add('about', { id: idOf('place', facts.thread), cwd, branch: gitBranch, role: agentName });
  if (forkedFrom) facts.add('about', { id: idOf('parent'), parent: forkedFrom.sessionId });
}

function readUser({ subtype }: Line, parts: readonly Part[], id: Id, state: State, facts: FactSink): void {
  const texts = textsIn(parts);
  if (!PROMPTS.has(subtype)) return addText(facts, id, 'instructions', measureAll(texts));
  const text = joinTexts(texts);
  addPrompt(facts, { id, text, origin: facts.thread !== '' ? 'task' : subtype === 'cron' ? 'scripted' : 'typed' });
  if (!state.isTitled) addTitle(facts, text, TitleRank.Prompt);
  state.isTitled = true;
  parts.forEach(({ inlineData }, i) => inlineData && addImage(facts, combine(id, i), inlineData.data?.bytes));
}

function readAssistant(line: Line, parts: readonly Part[], id: Id, state: State, facts: FactSink): void {
  // A subagent's tool calls follow its text on lines of their own, so that text doesn't tell how the call stopped.
  const stop = parts.some((part) => part.functionCall) ? 'tool' : facts.thread === '' ? 'end' : null;
  // A tool call that never got its result must not take a later one's.
  if (state.isAnswering) state.waiting = [];
  if (line.usageMetadata) facts.add('call', { ...callOf(id, line.usageMetadata, line), stop });
  parts.forEach(({ functionCall, text, thought }, i) => {
    if (functionCall) addToolUse(functionCall, combine(id, i), id, line, state, facts);
    else if (text && thought) addText(facts, combine(id, i), 'reasoning', text, id);
    else if (text) addReply(facts, combine(id, i), text.text(), id, stop !== 'tool');
  });
  if (!line.forkedFrom) addEnding(facts, id, stop);
}

/** The many other subtypes restore the agent's own display and settings. */
function readSystem(line: Line, id: Id, state: State, facts: FactSink): void {
  const { subtype, systemPayload: payload } = line;
  if (subtype === 'ui_telemetry' && payload?.uiEvent) readTelemetry(payload.uiEvent, line, id, state, facts);
  else if (subtype === 'rewind' && !line.forkedFrom) facts.add('mark', { id, kind: 'rewind' });
  else if (subtype === 'custom_title')
    addTitle(facts, payload?.customTitle, payload?.titleSource === 'auto' ? TitleRank.Agent : TitleRank.User);
  else if (subtype === 'chat_compression') {
    const trigger = payload?.info?.triggerReason;
    const label = trigger && (trigger === 'manual' ? 'manual' : 'auto');
    facts.add('mark', { id, kind: 'compaction', label, amount: payload?.info?.originalTokenCount });
    const summary = payload?.compressedHistory?.[0]?.parts?.[0]?.text;
    if (summary) addText(facts, id, 'summary', summary);
  }
}

function read(line: Line, state: State, facts: FactSink): string | undefined {
  const { type = '(no type)' } = line;
  const parts = line.message?.parts ?? [];
  state.session = line.sessionId ?? state.session;
  facts.session = state.session;
  state.time = line.timestamp ?? state.time;
  facts.time = state.time;
  facts.thread = line.agentId ?? '';
  const id = line.uuid ?? idOf(state.session, type, state.time);
  addPlace(line, state, facts);
  if (type === 'user') readUser(line, parts, id, state, facts);
  else if (type === 'assistant') readAssistant(line, parts, id, state, facts);
  else if (type === 'system') readSystem(line, id, state, facts);
  else if (type !== 'tool_result') return type;
  if (type !== 'system') state.isAnswering = type !== 'assistant';
  for (const { functionResponse } of parts)
    if (functionResponse) addToolOutput(functionResponse, line, id, state, facts);
  return undefined;
}

export const chatLog = lineFormat({ shape, start: (file) => new State(path.basename(file, '.jsonl')), read, quote });
