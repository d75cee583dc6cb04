// The tools of Cline's two engines, Roo Code and Kilo Code. Their names don't clash.
import type { FactSink, Id, ToolIntent } from '../../model/facts';
import type { Passage } from '../../model/passage';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges } from '../shared/changes';
import { intentOf, intents } from '../shared/intents';
import { asText, isObject } from '../shared/json-values';
import { toolCallPassage } from '../shared/passages';
import { shellIntent } from '../shared/shell-intent';
import { tools, toolTable } from '../shared/tool-table';
import { addToolCall } from '../shared/tools';
import { diffIn, EDITORS, fileChangesIn, pathsIn } from './edits';

export interface ToolUse {
  readonly name: string;
  readonly input: unknown;
}

/** `mcp--server--tool` in Roo Code, `server__tool` in Cline's newer engine. */
const MCP_TOOL = /^(?:mcp(?:--|__))?(.+?)(?:--|__)./;

function commandIn(name: string, args: Arguments): string | undefined {
  if (name !== 'execute_command' && name !== 'run_commands') return undefined;
  const commands = [args.value('commands') ?? args.value('command') ?? args.value('input')].flat();
  const spelled = (command: { command?: unknown; args?: unknown }) =>
    [command.command, command.args ?? []].flat().join(' ');
  return commands.map((command) => (isObject(command) ? spelled(command) : asText(command))).join('\n');
}

const namedIntent = toolTable(
  {
    'read_file read_files': (args, cwd) =>
      intentOf({ role: 'read', action: 'look', reads: pathsIn(args).map((path) => resolvePath(path, cwd)) }),
    'search_files search_codebase codebase_search web_search': tools.search('rows', 'path'),
    'list_files list_code_definition_names': intents.list,
    'web_fetch fetch_web_content': intents.fetch,
    'skill skills use_skill': tools.skill('skill', 'skill_name'),
    'new_task use_subagents spawn_agent team_run_task': tools.subagent('mode', 'agentId'),
    'use_mcp_tool access_mcp_resource': (args) => intents.mcp(args.text('server_name')),
  },
  (name) => (MCP_TOOL.test(name) ? intents.mcp(MCP_TOOL.exec(name)![1]) : intents.other()),
);

function intentOfTool(name: string, args: Arguments, cwd: string | null): ToolIntent {
  const command = commandIn(name, args);
  if (command === undefined) return namedIntent(name, args, cwd);
  return shellIntent(command, args.text('cwd') ? resolvePath(args.text('cwd')!, cwd) : cwd);
}

/** Cline adds its to-do list to the arguments of any tool, and asks itself whether a command is safe. */
function essentials(input: unknown): unknown {
  if (!isObject(input) || Array.isArray(input)) return input;
  return Object.fromEntries(
    Object.entries(input).filter(([key]) => key !== 'task_progress' && key !== 'requires_approval'),
  );
}

export function addToolUse(
  facts: FactSink,
  id: Id,
  { name, input }: ToolUse,
  call: Id | undefined,
  cwd: string | null,
): void {
  const args = Arguments.parsed(input);
  const changes = EDITORS.has(name) ? fileChangesIn(args, cwd) : null;
  const intent = changes ? intents.edit(changes.map(({ path }) => path)) : intentOfTool(name, args, cwd);
  addToolCall(facts, {
    id,
    name,
    intent,
    args: Arguments.parsed(essentials(input)).hash(intent),
    bytes: args.bytes,
    call,
  });
  addChanges(facts, id, changes ?? []);
}

export function toolPassage({ name, input }: ToolUse): Passage {
  const args = Arguments.parsed(input);
  return toolCallPassage(name, input, EDITORS.has(name) ? { diff: diffIn(args) } : { shell: commandIn(name, args) });
}
