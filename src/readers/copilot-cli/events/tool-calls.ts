import { idOf } from '../../../io/hash';
import { measureText } from '../../../io/measure';
import type { FactSink, ToolStatus } from '../../../model/facts';
import { Arguments } from '../../shared/arguments';
import { namedToolId, toolCallId, toolResultId } from '../../shared/ids';
import { addToolResult, recordsIn } from '../../shared/tools';
import { addAlias } from '../surfaces';
import { addToolRequest, shellOutput } from '../tools';
import type { Data, Event } from './line';

const ABRIDGED = 'Output too large';
const NOTHING_FOUND = /^No (?:matches|files) (?:found|matched)\b/;

function readStart({ id: place, data, state, thread }: Event, facts: FactSink): void {
  const { toolCallId: logged, toolName: name, mcpServerName: server } = data;
  if (name === undefined) throw new Error('A tool call has no name.');
  const id = toolCallId(state.recentTools, logged, { thread: facts.thread, batch: thread.call?.id ?? place, place });
  if (logged !== undefined && id !== idOf(logged)) addAlias(facts, id, idOf(logged));
  const args = Arguments.parsed(data.arguments?.value(), data.arguments?.bytes);
  const { role } = addToolRequest(facts, { id, name, args, cwd: state.cwd, server, call: thread.call?.id });
  state.tools[id] = { role };
}

function statusOf({ success, error }: Data, refused = false): ToolStatus {
  if (success !== false) return 'ok';
  if (refused || error?.code === 'rejected') return 'refused';
  return error?.code === 'aborted' || error?.code === 'cancelled' ? 'interrupted' : 'error';
}

function readResult({ data, state }: Event, facts: FactSink): void {
  const id = toolResultId(state.recentTools, data.toolCallId, facts.thread);
  if (id === undefined) throw new Error('A result names no tool call.');
  const { role, refused } = state.tools[id] ?? {};
  delete state.tools[id];
  const text = data.result?.content ?? data.error?.message;
  const status = statusOf(data, refused);
  const known = { bytes: text?.bytes, abridged: text?.startsWith(ABRIDGED) };
  if (role !== 'shell') {
    const isEmpty = !text || (role === 'search' && NOTHING_FOUND.test(text.head(40)));
    const rows = role === 'mcp' && text ? recordsIn(text) : null;
    return addToolResult(facts, id, isEmpty ? null : text, { ...known, status, rows });
  }
  // A command that exits with an error is logged as a success.
  const { output, running, exitCode: told } = shellOutput(text?.text() ?? '');
  const exitCode = data.shellExecution?.exitCode ?? data.toolTelemetry?.metrics?.exit_code ?? told;
  addToolResult(facts, id, measureText(output), {
    ...known,
    status: status === 'ok' && exitCode ? 'error' : status,
    exitCode,
    running,
    rows: recordsIn(output),
    printed: text && output,
  });
}

export const TOOL_EVENTS = {
  'tool.execution_start': readStart,
  'tool.execution_complete': readResult,
  'permission.completed'({ data: { toolCallId: logged, result }, state }, facts) {
    const tool = logged === undefined ? undefined : state.tools[namedToolId(state.recentTools, logged, facts.thread)];
    if (tool && result?.kind === 'denied-interactively-by-user') tool.refused = true;
  },
} satisfies Record<string, (event: Event, facts: FactSink) => void>;
