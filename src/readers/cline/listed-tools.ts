// The tool calls that `ui_messages.json` lists for display. They stand in where the conversation has lost a reply, as
// when an older Roo Code condensed it. They have only some arguments, and no results.
import { combine } from '../../io/hash';
import type { Fact, Id } from '../../model/facts';
import { toolCallIdOf } from '../../model/session';
import { asText, objectsIn } from '../shared/json-values';
import { parseObject } from './documents';
import type { Entry, RequestPayload } from './task';
import type { ToolUse } from './tools';

/** The JSON in the text of a tool's entry. */
export interface ListedTool {
  tool?: string;
  path?: string;
  content?: string;
  batchFiles?: unknown;
  batchDiffs?: unknown;
  serverName?: string;
  /** In Kilo Code: the bill of the model that applied an edit. */
  fastApplyResult?: RequestPayload;
}

const EDITS = new Map([
  ['editedExistingFile', 'write_to_file'],
  ['newFileCreated', 'write_to_file'],
  ['appliedDiff', 'apply_diff'],
  ['insertContent', 'insert_content'],
  ['searchAndReplace', 'search_and_replace'],
]);

/** These show what became of a tool call, or end the task. */
const NO_CALLS = new Set(['finishTask', 'imageGenerated']);

/** The panel says `readFile` for `read_file`. */
const nameOf = (tool: string) =>
  tool.startsWith('listFiles') ? 'list_files' : tool.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

function useIn({ tool, content, batchFiles, batchDiffs, ...rest }: ListedTool): ToolUse | undefined {
  if (typeof tool !== 'string' || NO_CALLS.has(tool)) return undefined;
  const files = objectsIn<ListedTool>(batchFiles ?? batchDiffs).map(({ path }) => path);
  const input = { ...rest, ...(files.length > 0 && { files }) };
  // An edit's `content` may be a diff or the whole file. Any other tool's is its result.
  return EDITS.has(tool)
    ? { name: EDITS.get(tool)!, input: { ...input, shown: content } }
    : { name: nameOf(tool), input };
}

export function listedUse({ say, ask, text, partial }: Entry): ToolUse | undefined {
  if (partial) return undefined;
  switch (say ?? ask) {
    case 'tool':
      return useIn(parseObject(text) ?? {});
    case 'command':
      // Cline marks a command that needs approval.
      return { name: 'execute_command', input: { command: asText(text)?.replace(/REQ_APP$/, '') } };
    case 'use_mcp_server':
      return { name: 'use_mcp_tool', input: { server_name: parseObject<ListedTool>(text)?.serverName, request: text } };
    case 'followup':
      return { name: 'ask_followup_question', input: { question: text } };
    case 'browser_action_launch':
    case 'browser_action':
      return { name: 'browser_action', input: { action: text } };
    default:
      return undefined;
  }
}

/** Apart from the ids of the conversation's tool calls, which are `combine(call, nth)`. */
export const listedId = (call: Id, nth: number): Id => combine(combine(call, nth), 0);

/** Drops the listed tool calls of each reply that was also read from the conversation, before or after. */
export function withoutRepeatedListings(facts: Fact[]): Fact[] {
  const repeated = new Set<Id>();
  const toolCalls = facts.filter((fact) => fact.type === 'toolCall');
  const ids = new Set(toolCalls.map(({ id }) => id));
  for (const { id, call } of toolCalls) {
    if (call === null || id !== combine(call, 0)) continue;
    for (let nth = 0; ids.has(listedId(call, nth)); nth++) repeated.add(listedId(call, nth));
  }
  return facts.filter((fact) => !repeated.has(toolCallIdOf(fact) ?? fact.id));
}
