// `session-state/<session>/events.jsonl`: the authority for all that happened in a session.
import path from 'node:path';
import { idOf } from '../../../io/hash';
import type { FactSink } from '../../../model/facts';
import { lineFormat } from '../../shared/formats';
import { CALL_EVENTS } from './calls';
import { line, type Event, type State } from './line';
import { MESSAGE_EVENTS } from './messages';
import { quote } from './quote';
import { SESSION_EVENTS } from './session';
import { readShutdown } from './shutdown';
import { TOOL_EVENTS } from './tool-calls';

const READERS = new Map<string, (event: Event, facts: FactSink) => void>(
  Object.entries({
    ...SESSION_EVENTS,
    ...MESSAGE_EVENTS,
    ...CALL_EVENTS,
    ...TOOL_EVENTS,
    'session.shutdown': readShutdown,
  }),
);

/** These repeat what other events say, or only concern the display. */
const IGNORED_EVENTS =
  /^(?:(?:model|permission|subagent|skill)\.|assistant\.(?:turn_start|reasoning|intent)$|tool\.(?:user_requested|execution_(?:progress|partial_result))$|session\.(?:(?:permissions|mode|plan|workspace_file|remote_steerable)_changed|usage_checkpoint|usage_info|warning|task_complete|idle)$)/;

/** After one of these, a reply is a new call's, even if a gateway gives it the same id as the last. */
const AFTER_A_REPLY = new Set(['tool.execution_complete', 'assistant.turn_end', 'user.message']);

const sessionAt = (file: string) =>
  path.basename(file) === 'events.jsonl' ? path.basename(path.dirname(file)) : path.basename(file, '.jsonl');

export const events = lineFormat({
  shape: line,
  start: (file): State => ({
    session: sessionAt(file),
    time: 0,
    cwd: null,
    hasTitle: false,
    threads: {},
    recentTools: [],
    tools: {},
    hooks: {},
    process: { since: 0, calls: 0 },
    shutdown: { time: 0, callsSince: 0, models: [], nanoAiu: 0 },
  }),
  read({ type = '(no type)', data, id, timestamp, agentId }, state, facts) {
    const read = READERS.get(type);
    if (!read) return IGNORED_EVENTS.test(type) ? undefined : type;
    if (!data) throw new Error('An event has no data.');
    if (type === 'session.start') state.session = data.sessionId ?? state.session;
    facts.session = state.session;
    state.time = timestamp ?? state.time;
    facts.time = state.time;
    // Before `agentId`, a subagent's events named the tool call that started it.
    facts.thread = agentId ?? data.parentToolCallId ?? '';
    const key = `#${facts.thread}`;
    state.threads[key] ??= {};
    const thread = state.threads[key];
    if (thread.call?.answered && AFTER_A_REPLY.has(type)) thread.call.isOver = true;
    read({ id: id ?? idOf(state.session, type, state.time), data, state, thread }, facts);
  },
  quote,
});
