// What the model was sent and what it wrote: messages, reasoning, tool calls and their outputs.
import { combine, idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import type { FactSink, Id } from '../../model/facts';
import { toolCallId, toolResultId } from '../shared/ids';
import { addToolResult } from '../shared/tools';
import type { Payload, State } from './line';
import { addImages, addOutput, readAgentMessage, readMessage, textBytesOf } from './messages';
import { readScript, readScriptOutput } from './scripts';
import { readToolCall, readToolOutput } from './tools';

const UNNEEDED_ITEMS = new Set(['configuration_update', 'ghost_snapshot', 'compaction']);

/** A copied tool call or result only fills the context. Its id is the original's, which can be in the same session. */
function addCopiedTool(item: Payload, name: string | undefined, id: Id, state: State, facts: FactSink): void {
  const { output } = item;
  const bytes =
    name === undefined
      ? output instanceof Span
        ? output.bytes
        : textBytesOf(output)
      : (item.arguments ?? item.input ?? item.action)?.bytes;
  const toolCall = idOf(state.threadId ?? '', item.call_id ?? id);
  facts.add('content', { id, kind: name === undefined ? 'tool_result' : 'tool_call', bytes, label: name, toolCall });
}

function readOutputItem(item: Payload, id: Id, state: State, facts: FactSink): void {
  if (state.inherited) return addCopiedTool(item, undefined, id, state, facts);
  const callId = toolResultId(state.tools, item.call_id, '') ?? id;
  const script = state.scripts.length > 0 && state.scripts.find((pending) => pending.id === callId);
  if (script) readScriptOutput(item, script, state, facts);
  else readToolOutput(item, callId, facts);
  if (Array.isArray(item.output)) addImages(item.output, callId, callId, facts);
}

function readCallItem(item: Payload, type: string, id: Id, state: State, facts: FactSink): void {
  const namespace = item.namespace?.startsWith('mcp__') ? `${item.namespace.replace(/__$/, '')}__` : '';
  const name = namespace + (item.name ?? type.replace(/_call$/, ''));
  if (state.inherited) return addCopiedTool(item, name, id, state, facts);
  // The provider runs a search itself, and logs no result.
  const isSearch = type === 'web_search_call';
  const callId =
    isSearch && item.call_id === undefined
      ? id
      : toolCallId(state.tools, item.call_id, { thread: '', batch: state.turn, place: id });
  if (name === 'exec' && type === 'custom_tool_call') return readScript(item, callId, state, facts);
  readToolCall(item, callId, name, state, facts);
  if (isSearch) addToolResult(facts, callId, { bytes: 1, hash: 0, lines: 0 }, { status: 'ok', bytes: 0 });
}

export function readResponseItem(item: Payload, state: State, facts: FactSink): string | undefined {
  const { type = '(no type)' } = item;
  const id = combine(state.turn, state.step++);
  const isCall = type.endsWith('_call');
  if (isCall || type === 'reasoning' || item.role === 'assistant') state.awaitsUsage = state.announcedCall === null;
  if (isCall) readCallItem(item, type, id, state, facts);
  else if (type === 'reasoning')
    addOutput('reasoning', textBytesOf(item.summary) + textBytesOf(item.content), id, state, facts);
  else if (type === 'message') readMessage(item, id, state, facts);
  else if (type.endsWith('_output')) readOutputItem(item, id, state, facts);
  else if (type === 'agent_message') readAgentMessage(item, id, state, facts);
  else if (type === 'additional_tools')
    facts.add('content', { id, kind: 'instructions', bytes: item.tools?.bytes, part: 'tools' });
  else if (!UNNEEDED_ITEMS.has(type)) return `response_item/${type}`;
  return undefined;
}
