// The tools of Cline's two engines, Roo Code and Kilo Code. Their names don't clash.
import type { FactSink, Id, ToolIntent } from '../../model/facts';
import type { Passage } from '../../model/passage';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges } from '../shared/changes';
import { intentOf, intents } from '../shared/intents';
import { toolCallPassage } from '../shared/passages';
import { shellIntent } from '../shared/shell-intent';
import { addToolCall } from '../shared/tools';
import { asText, isObject } from './documents';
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

function intentOfTool(name: string, args: Arguments, cwd: string | null): ToolIntent {
  const command = commandIn(name, args);
  if (command !== undefined) return shellIntent(command, args.text('cwd') ? resolvePath(args.text('cwd')!, cwd) : cwd);
  switch (name) {
    case 'read_file':
    case 'read_files':
      return intentOf({ role: 'read', action: 'look', reads: pathsIn(args).map((path) => resolvePath(path, cwd)) });
    case 'search_files':
    case 'search_codebase':
    case 'codebase_search':
    case 'web_search':
      return intents.search('rows', args.text('path'), cwd);
    case 'list_files':
    case 'list_code_definition_names':
      return intents.list();
    case 'web_fetch':
    case 'fetch_web_content':
      return intents.fetch();
    case 'skill':
    case 'skills':
    case 'use_skill':
      return intents.skill(args.text('skill') ?? args.text('skill_name'));
    case 'new_task':
    case 'use_subagents':
    case 'spawn_agent':
    case 'team_run_task':
      return intents.subagent(args.text('mode') ?? args.text('agentId'));
    case 'use_mcp_tool':
    case 'access_mcp_resource':
      return intents.mcp(args.text('server_name'));
    default:
      return MCP_TOOL.test(name) ? intents.mcp(MCP_TOOL.exec(name)![1]) : intents.other();
  }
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
