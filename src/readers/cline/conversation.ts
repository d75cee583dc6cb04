// A task's `api_conversation_history.json`: what the model was sent and what it said, matched to the task's requests.
import { firstFailing } from '../../model/collections';
import { asNumber, asText, objectsIn } from '../shared/json-values';
import { contentBlocksOf, textOf, type Block } from './documents';
import { EDITORS } from './edits';
import type { ToolAnswer } from './results';
import type { ToolUse } from './tools';

const XML_TOOLS = `${[...EDITORS].join('|')}|execute_command|read_file|search_files|codebase_search|list_files|list_code_definition_names|browser_action|use_mcp_tool|access_mcp_resource|web_fetch|web_search|use_skill|use_subagents|new_task|switch_mode|update_todo_list|fetch_instructions|ask_followup_question|attempt_completion|plan_mode_respond`;
const XML_CALL = new RegExp(`<(${XML_TOOLS})>([^]*?)</\\1>`, 'g');
const XML_ARGUMENT = /<(\w{1,30})>\n?([^]*?)\n?<\/\1>/g;
const RESULT_HEADING = /^\[(\w+)(?:[^]{0,2000}?)\] Result:\s*/;
const ENVIRONMENT = '<environment_details>';

/** Tools that only carry the reply that ends a turn, and the argument that holds it. */
const REPLYING = new Map([
  ['attempt_completion', 'result'],
  ['plan_mode_respond', 'response'],
]);

interface Message {
  role?: string;
  content?: unknown;
  ts?: number;
  isSummary?: boolean;
  isTruncationMarker?: boolean;
}

interface TaskRequest {
  readonly ts: number;
  /** In Cline: the last message before the request's own two. */
  readonly conversationHistoryIndex?: number;
}

export interface Exchange {
  /** The state of the editor, which is sent anew with each request. */
  readonly environment: string;
  readonly reasoning: string;
  readonly reply: string;
  readonly endsTurn: boolean;
  readonly tools: readonly (ToolUse & { answer: ToolAnswer | undefined })[];
  readonly repliedAt: number | undefined;
  readonly answeredAt: number | undefined;
}

type Labelled<T> = T & { id?: string; name?: string };

function usesIn(blocks: readonly Block[]): Labelled<ToolUse>[] {
  const native = blocks.filter(({ type }) => type === 'tool_use');
  if (native.length > 0) return native.map(({ id, name, input }) => ({ id, name: asText(name) ?? '', input }));
  return [...textOf(blocks).matchAll(XML_CALL)].map(([, name, body]) => ({
    name: name!,
    input: Object.fromEntries([...body!.matchAll(XML_ARGUMENT)].map(([, key, value]) => [key!, value])),
  }));
}

/** Without native tools a result is a heading, and its text in the same block or else the next. */
function answersIn(blocks: readonly Block[]): Labelled<ToolAnswer>[] {
  return blocks.flatMap((block, i): Labelled<ToolAnswer>[] => {
    const isNative = block.type === 'tool_result';
    const text = textOf(isNative ? block.content : block.text);
    const heading = RESULT_HEADING.exec(text);
    const content = text.slice(heading?.[0].length);
    if (isNative) return [{ id: block.tool_use_id, content, isError: block.is_error }];
    return heading ? [{ name: heading[1], content: content || blocks[i + 1]?.text }] : [];
  });
}

function exchangeAt(messages: readonly Message[], at: number): Exchange {
  const blocks = contentBlocksOf(messages[at]!.content);
  const next = messages[at + 1]?.role === 'user' ? messages[at + 1] : undefined;
  const answers = answersIn(contentBlocksOf(next?.content));
  const uses = usesIn(blocks);
  const replies = uses.flatMap(({ name, input }) =>
    REPLYING.has(name) ? (asText((input as Record<string, unknown> | undefined)?.[REPLYING.get(name)!]) ?? '') : [],
  );
  const sent = textOf(messages[at - 1]?.content);
  function answerTo({ id, name }: Labelled<ToolUse>) {
    const found = answers.findIndex((answer) => (answer.id === undefined ? answer.name === name : answer.id === id));
    return found < 0 ? undefined : answers.splice(found, 1)[0];
  }
  return {
    environment: sent.includes(ENVIRONMENT) ? sent.slice(sent.lastIndexOf(ENVIRONMENT)) : '',
    reasoning: blocks.map(({ type, text, thinking }) => (type === 'reasoning' ? text : thinking) ?? '').join(''),
    reply: [textOf(blocks.filter(({ type }) => type === 'text')).replace(XML_CALL, ''), ...replies].join('\n').trim(),
    endsTurn: replies.length > 0,
    tools: uses.filter(({ name }) => !REPLYING.has(name)).map((use) => ({ ...use, answer: answerTo(use) })),
    repliedAt: asNumber(messages[at]!.ts),
    answeredAt: asNumber(next?.ts),
  };
}

/** Finds the last request made by a given time. A clock can go back, so the search is among the earliest times still to come. */
function lastMadeBy<R extends TaskRequest>(requests: readonly R[]): (time: number) => R | undefined {
  const earliest = new Float64Array(requests.length);
  for (let i = requests.length - 1, time = Infinity; i >= 0; i--) {
    if (requests[i]!.ts < time) time = requests[i]!.ts;
    earliest[i] = time;
  }
  return (time) => requests[firstFailing(0, requests.length, (i) => earliest[i]! <= time) - 1];
}

/** By time where messages have one, else by Cline's index, else in order. */
export function exchangesOf<R extends TaskRequest>(conversation: unknown, requests: readonly R[]): Map<R, Exchange> {
  const messages = objectsIn<Message>(conversation);
  const byIndex = new Map(requests.map((request) => [request.conversationHistoryIndex, request]));
  const madeBy = lastMadeBy(requests);
  const exchanges = new Map<R, Exchange>();
  messages.forEach(({ role, ts, isSummary, isTruncationMarker }, at) => {
    if (role !== 'assistant' || isSummary || isTruncationMarker) return;
    const inOrder = byIndex.has(undefined) ? requests[exchanges.size] : undefined;
    const request = ts === undefined ? (byIndex.get(at - 2) ?? inOrder) : madeBy(ts);
    if (request && !exchanges.has(request)) exchanges.set(request, exchangeAt(messages, at));
  });
  return exchanges;
}
