import path from 'node:path';
import { combine, idOf } from '../../io/hash';
import type { FactSink, MarkKind } from '../../model/facts';
import { addChanges } from '../shared/changes';
import { lineFormat } from '../shared/formats';
import { namedToolId } from '../shared/ids';
import { addAncestor, markTurnIfCopied, startCopy, timeInId } from './copies';
import { line as shape, type Line, type Payload, State } from './line';
import { addSystemPrompt, addUserPrompt, textOf } from './messages';
import { quote } from './quote';
import { readResponseItem } from './response-items';
import { readScriptedItem, readScriptedPatch } from './scripts';
import { loggedChanges } from './tools';
import { addUnreportedCall, markCompactionCall, readTokenCount, readUsageRecord } from './usage';

/** An ancestor's first line, right after the file's own, begins a copy. */
function readLaterMeta({ id }: Payload, state: State): void {
  const thread = id?.text();
  if (thread === undefined || thread === state.threadId) return;
  const isAtStart = state.step === 0 && !state.hasTurnIds && state.runningTotal === null;
  if (isAtStart) startCopy(state);
  if (isAtStart || state.ancestors.length > 0) addAncestor(thread, state);
}

function readMeta(meta: Payload, state: State, facts: FactSink): void {
  if (state.threadId !== null) return readLaterMeta(meta, state);
  const id = meta.id?.text() ?? state.session;
  const subagent = typeof meta.source === 'object' ? meta.source.subagent : undefined;
  const spawn = typeof subagent === 'object' ? subagent.thread_spawn : undefined;
  const parent = meta.parent_thread_id ?? spawn?.parent_thread_id;
  state.threadId = id;
  state.createdAt = timeInId(id) ?? facts.time;
  state.turn = idOf(id, meta.history_base ? facts.time : 0);
  state.session =
    parent === undefined ? id : meta.session_id !== undefined && meta.session_id !== id ? meta.session_id : parent;
  state.thread = parent === undefined ? '' : id;
  facts.session = state.session;
  facts.thread = state.thread;
  state.cwd = meta.cwd ?? null;
  state.branch = meta.git?.branch ?? null;
  state.version = meta.cli_version ?? null;
  state.provider = meta.model_provider ?? null;
  state.scripted = meta.source === 'exec' || meta.originator === 'codex_exec';
  // Older versions name only the direct parent, which can be a subagent itself.
  if (parent !== undefined) facts.link(id);
  const role = typeof subagent === 'string' ? subagent : (spawn?.agent_role ?? subagent?.other);
  const { cwd, branch, scripted } = state;
  facts.add('about', {
    id: idOf(id),
    cwd,
    address: meta.git?.repository_url,
    branch,
    scripted,
    role,
    parent: parent === undefined ? meta.forked_from_id : null,
  });
  if (meta.base_instructions?.text) addSystemPrompt(meta.base_instructions.text, state, facts);
  if (meta.history_base) {
    state.runningTotal = 'unseen';
    return;
  }
  addAncestor(meta.forked_from_id, state);
  addAncestor(parent, state);
  if (state.ancestors.length > 0) state.excuse = 'inherited total';
  if (meta.forked_from_id !== undefined) startCopy(state);
}

/** A turn's first line is `task_started` or, in versions without that, its context or its prompt. */
function enterTurn(payload: Payload, state: State, facts: FactSink): void {
  const { turn_id: turn } = payload;
  if (turn === undefined ? state.hasTurnIds : turn === state.judgedTurn) return;
  markTurnIfCopied(payload, state);
  facts.inherited = state.inherited;
  state.judgedTurn = turn ?? null;
  if (turn !== undefined) state.turnHasRecords = false;
}

function startTurn(event: Payload, state: State, facts: FactSink): void {
  const { turn_id: turn, model_context_window: window } = event;
  enterTurn(event, state, facts);
  // A process that ended between a record and its `token_count` may or may not have kept that call in its total.
  if (state.recorded > 0) state.excuse = 'record outside total';
  state.turn = idOf(state.threadId ?? state.session, turn ?? state.turn);
  state.step = 0;
  state.prompts = 0;
  state.window = window ?? state.window;
  state.turnHasRecords = false;
  state.running = [];
}

function addMark(kind: MarkKind, state: State, facts: FactSink, label?: string, amount?: number): void {
  facts.add('mark', { id: idOf(state.turn, kind, state.step), kind, label, amount });
}

function addSpawn(thread: string | undefined, toolCall: string | undefined, state: State, facts: FactSink): void {
  if (thread === undefined || toolCall === undefined) return;
  facts.thread = thread;
  facts.add('about', { id: idOf(thread, 'spawn'), spawnedBy: namedToolId(state.tools, toolCall, '') });
  facts.thread = state.thread;
}

function readItem({ item }: Payload, state: State, facts: FactSink): void {
  if (item?.type === 'UserMessage') return addUserPrompt(textOf(item.content), state, facts);
  if (item?.id === undefined) return;
  if (item.id.startsWith('exec-')) return readScriptedItem(item, idOf(item.id), state, facts);
  // A direct call has its own line, with this id.
  const id = namedToolId(state.tools, item.id, '');
  if (item.type === 'FileChange') addChanges(facts, id, loggedChanges(item.changes, state));
  else if (item.type === 'SubAgentActivity' && item.kind === 'started')
    addSpawn(item.agent_thread_id, item.id, state, facts);
  else if (item.type === 'McpToolCall' && item.status === 'failed')
    facts.add('mark', { id, kind: 'activity', label: 'failed', target: id });
}

function readEvent(event: Payload, state: State, facts: FactSink): void {
  const { type } = event;
  if (type === 'token_count') return readTokenCount(event, state, facts);
  if (type === 'task_started' || type === 'turn_started') return startTurn(event, state, facts);
  if (type === 'user_message') enterTurn(event, state, facts);
  if (type === 'thread_settings_applied') {
    const tier = event.thread_settings?.service_tier;
    state.tier = tier === 'priority' || tier === 'fast' ? 'priority' : tier === 'flex' ? tier : null;
  }
  if (state.inherited) return;
  switch (type) {
    case 'item_completed':
      return readItem(event, state, facts);
    case 'user_message':
      return addUserPrompt(event.message?.text() ?? '', state, facts);
    case 'patch_apply_end':
      if (event.call_id === undefined) return;
      state.logsDiffs = true;
      if (state.scripts.length > 0)
        return readScriptedPatch(idOf(event.call_id), event.changes, event.success !== false, state, facts);
      return addChanges(facts, namedToolId(state.tools, event.call_id, ''), loggedChanges(event.changes, state));
    case 'sub_agent_activity':
      return addSpawn(event.kind === 'started' ? event.agent_thread_id : undefined, event.event_id, state, facts);
    case 'task_complete':
    case 'turn_complete':
      if (!event.error) {
        addUnreportedCall(state, facts);
        return addMark('turn-end', state, facts);
      }
      return addMark(
        'api-error',
        state,
        facts,
        event.error.codex_error_info?.startsWith('usage_limit') ? 'limit' : undefined,
      );
    case 'turn_aborted':
      state.scripts = [];
      if (state.awaitsUsage) state.excuse ??= 'interrupted reply';
      return addMark('interrupt', state, facts);
    case 'thread_rolled_back':
      return addMark('rewind', state, facts, undefined, event.num_turns);
  }
}

function readCompaction({ compaction_response_id: call, message }: Payload, state: State, facts: FactSink): void {
  if (call !== undefined && !state.inherited) markCompactionCall(call, state, facts);
  if (state.recorded > 0) state.excuse = 'record outside total';
  // Asked for, it has a turn to itself.
  addMark('compaction', state, facts, state.prompts === 0 && state.step === 0 ? 'manual' : 'auto');
  facts.add('content', { id: combine(state.turn, state.step++), kind: 'summary', bytes: message?.bytes });
}

function read({ timestamp, type = '(no type)', payload }: Line, state: State, facts: FactSink): string | undefined {
  facts.session = state.session;
  facts.thread = state.thread;
  state.time = timestamp ?? state.time;
  facts.time = state.time;
  facts.inherited = state.inherited;
  if (!payload) return type;
  if (type === 'response_item') return readResponseItem(payload, state, facts);
  if (type === 'event_msg') readEvent(payload, state, facts);
  else if (type === 'token_usage_record') readUsageRecord(payload, state, facts);
  else if (type === 'turn_context') {
    enterTurn(payload, state, facts);
    state.model = payload.model ?? state.model;
    state.cwd = payload.cwd ?? state.cwd;
    state.effort = payload.effort ?? null;
    state.announcedCall = null;
  } else if (type === 'session_meta') readMeta(payload, state, facts);
  else if (type === 'compacted') readCompaction(payload, state, facts);
  else return type;
  return undefined;
}

function start(file: string): State {
  const name = path.basename(file);
  return new State(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(name)?.[0] ?? name);
}

export const rollout = lineFormat({ shape, start, read, quote });
