import path from 'node:path';
import { combine, idOf } from '../../io/hash';
import type { FactSink, Id, MarkKind } from '../../model/facts';
import { addChanges } from '../shared/changes';
import { lineFormat } from '../shared/formats';
import { line as shape, type Line, type Payload, type State } from './line';
import { addSystemPrompt, addUserPrompt, textOf } from './messages';
import { quote } from './quote';
import { readResponseItem } from './response-items';
import { readScriptedItem, readScriptedPatch } from './scripts';
import { loggedChanges } from './tools';
import { readTokenCount, readUsageRecord } from './usage';

function readMeta(meta: Payload, state: State, facts: FactSink): void {
  // Later ones are an ancestor's, or a repeat.
  if (state.threadId !== null) return;
  const id = meta.id?.text() ?? state.session;
  const subagent = typeof meta.source === 'object' ? meta.source.subagent : undefined;
  const spawn = typeof subagent === 'object' ? subagent.thread_spawn : undefined;
  const parent = meta.parent_thread_id ?? spawn?.parent_thread_id;
  state.threadId = id;
  state.turn = idOf(id, meta.history_base ? facts.time : 0);
  facts.session = state.session =
    parent === undefined ? id : meta.session_id !== undefined && meta.session_id !== id ? meta.session_id : parent;
  facts.thread = state.thread = parent === undefined ? '' : id;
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
    branch,
    scripted,
    role,
    parent: parent === undefined ? meta.forked_from_id : null,
  });
  if (meta.base_instructions?.text) addSystemPrompt(meta.base_instructions.text, state, facts);
  if (meta.history_base) state.runningTotal = 'unseen';
  else state.inherited = meta.forked_from_id !== undefined;
}

function startTurn({ turn_id: turn, model_context_window: window }: Payload, state: State): void {
  // Both ids are ordered by time, so a turn that is older than its thread is a copy.
  if (turn !== undefined && turn > (state.threadId ?? '')) state.inherited = false;
  state.turn = idOf(state.threadId ?? state.session, turn ?? state.turn);
  state.step = state.prompts = 0;
  state.window = window ?? state.window;
  state.turnHasRecords = false;
  state.running = [];
}

function addMark(kind: MarkKind, state: State, facts: FactSink, label?: string, amount?: number): void {
  facts.add('mark', { id: idOf(state.turn, kind, state.step), kind, label, amount });
}

function addSpawn(thread: string | undefined, toolCall: Id | undefined, state: State, facts: FactSink): void {
  if (thread === undefined || toolCall === undefined) return;
  facts.thread = thread;
  facts.add('about', { id: idOf(thread, 'spawn'), spawnedBy: toolCall });
  facts.thread = state.thread;
}

function readItem({ item }: Payload, state: State, facts: FactSink): void {
  if (item?.type === 'UserMessage') return addUserPrompt(textOf(item.content), state, facts);
  if (item?.id === undefined) return;
  // A direct call has its own line, with this id.
  if (item.id.startsWith('exec-')) readScriptedItem(item, idOf(item.id), state, facts);
  else if (item.type === 'FileChange') addChanges(facts, idOf(item.id), loggedChanges(item.changes, state));
  else if (item.type === 'SubAgentActivity' && item.kind === 'started')
    addSpawn(item.agent_thread_id, idOf(item.id), state, facts);
  else if (item.type === 'McpToolCall' && item.status === 'failed')
    facts.add('mark', { id: idOf(item.id), kind: 'activity', label: 'failed', target: idOf(item.id) });
}

function readEvent(event: Payload, state: State, facts: FactSink): void {
  const { type } = event;
  if (type === 'token_count') return readTokenCount(event, state, facts);
  if (type === 'task_started' || type === 'turn_started') return startTurn(event, state);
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
        return readScriptedPatch(event.call_id, event.changes, event.success !== false, state, facts);
      return addChanges(facts, event.call_id, loggedChanges(event.changes, state));
    case 'sub_agent_activity':
      return addSpawn(event.kind === 'started' ? event.agent_thread_id : undefined, event.event_id, state, facts);
    case 'task_complete':
    case 'turn_complete':
      if (!event.error) return addMark('turn-end', state, facts);
      return addMark(
        'api-error',
        state,
        facts,
        event.error.codex_error_info?.startsWith('usage_limit') ? 'limit' : undefined,
      );
    case 'turn_aborted':
      state.scripts = [];
      return addMark('interrupt', state, facts);
    case 'thread_rolled_back':
      return addMark('rewind', state, facts, undefined, event.num_turns);
  }
}

function readCompaction({ compaction_response_id: call, message }: Payload, state: State, facts: FactSink): void {
  if (call !== undefined && !state.inherited) facts.add('call', { id: call, purpose: 'compaction' });
  // Asked for, it has a turn to itself.
  addMark('compaction', state, facts, state.prompts === 0 && state.step === 0 ? 'manual' : 'auto');
  facts.add('content', { id: combine(state.turn, state.step++), kind: 'summary', bytes: message?.bytes });
}

function read({ timestamp, type = '(no type)', payload }: Line, state: State, facts: FactSink): string | undefined {
  facts.session = state.session;
  facts.thread = state.thread;
  facts.time = state.time = timestamp ?? state.time;
  facts.inherited = state.inherited;
  if (!payload) return type;
  if (type === 'response_item') return readResponseItem(payload, state, facts);
  if (type === 'event_msg') readEvent(payload, state, facts);
  else if (type === 'token_usage_record') readUsageRecord(payload, state, facts);
  else if (type === 'turn_context') {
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
  const session = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(name)?.[0] ?? name;
  return {
    threadId: null,
    session,
    thread: '',
    time: 0,
    cwd: null,
    branch: null,
    version: null,
    provider: null,
    scripted: false,
    titled: false,
    inherited: false,
    systemPrompt: null,
    turn: idOf(session),
    step: 0,
    prompts: 0,
    model: null,
    effort: null,
    tier: null,
    window: null,
    turnHasRecords: false,
    runningTotal: null,
    awaitsUsage: false,
    announcedCall: null,
    limits: 0,
    logsDiffs: false,
    scripts: [],
    running: [],
  };
}

export const rollout = lineFormat({ shape, start, read, quote });
