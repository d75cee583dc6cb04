// What Copilot's tools do, for the events and for OpenTelemetry alike.
import { hashText } from '../../io/hash';
import type { FactSink, FileChange, Id, ToolIntent } from '../../model/facts';
import type { Passage } from '../../model/passage';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, patchChanges, replacementSums } from '../shared/changes';
import { intents } from '../shared/intents';
import { replacementDiff, toolCallPassage } from '../shared/passages';
import { tools, toolTable } from '../shared/tool-table';
import { addToolCall } from '../shared/tools';

export const SHELLS = new Set(['bash', 'powershell', 'local_shell']);

interface ToolRequest {
  readonly id: Id;
  readonly name: string;
  /** Null where they aren't logged. */
  readonly args: Arguments | null;
  readonly cwd: string | null;
  readonly server?: string;
  readonly skill?: string;
  readonly call?: Id;
}

/** Early versions have one tool for viewing, creating and editing, whose `command` says which. */
const operationOf = ({ name, args }: ToolRequest) =>
  name === 'str_replace_editor' ? (args?.text('command') ?? name) : name;

function changesOf(operation: string, args: Arguments, cwd: string | null): FileChange[] {
  if (operation === 'apply_patch') return patchChanges(args.text('input') ?? args.text('patch') ?? '', cwd);
  const path = args.text('path');
  if (!path) return [];
  const known =
    operation === 'create'
      ? { creates: true, after: hashText(args.text('file_text') ?? '') | 0 }
      : replacementSums(args.text('old_str') ?? '', args.text('new_str') ?? '');
  return [changeOf(resolvePath(path, cwd), known)];
}

const EDITS = new Set(['edit', 'create', 'apply_patch', 'str_replace', 'insert']);

const builtInIntent = toolTable(
  {
    [[...SHELLS].join(' ')]: tools.shell(),
    view: tools.read('path'),
    'grep rg glob': tools.search('lines', 'path', 'paths'),
    web_search: tools.search('uncountable'),
    web_fetch: intents.fetch,
    skill: tools.skill('skill'),
    task: tools.subagent('agent_type'),
    'read_bash read_powershell read_agent'(args) {
      const seconds = args.number('delay') ?? args.number('timeout');
      return intents.wait(seconds === undefined ? undefined : seconds * 1000);
    },
  },
  intents.other,
);

function intentOf(operation: string, { args, cwd, server, skill }: ToolRequest): ToolIntent {
  if (server !== undefined) return intents.mcp(server);
  const intent = builtInIntent(operation, args ?? Arguments.parsed({}), cwd);
  if (intent.role === 'skill') intent.subject = skill ?? intent.subject;
  if (intent.role === 'search' && !args) intent.yields = 'uncountable';
  return intent;
}

export function addToolRequest(facts: FactSink, request: ToolRequest): ToolIntent {
  const { id, name, args, cwd, server, call } = request;
  const operation = operationOf(request);
  const edits = server === undefined && EDITS.has(operation);
  const changes = edits && args ? changesOf(operation, args, cwd) : [];
  const intent = edits ? intents.edit(changes.map(({ path }) => path)) : intentOf(operation, request);
  // A command is the same however long it is waited for. Calls with unknown arguments are never taken for the same.
  const command = intent.role === 'shell' ? args?.text('command') : undefined;
  const hash = command === undefined ? (args?.hash(intent) ?? id) : hashText(command);
  addToolCall(facts, { id, name, intent, args: hash | 0, bytes: args?.bytes ?? null, call });
  addChanges(facts, id, changes);
  return intent;
}

const TRAILER = /<(?:shellId: [^<>]* completed|exited) with exit code (-?\d+)>\s*$|<[^<>]* is still running[^<>]*>\s*$/;
const TRAILER_REACH = 600;

/**
 * Splits off a shell's last line, which holds a changing id and, in 1.0.48, is the only place that has the exit code.
 */
export function shellOutput(text: string): { output: string; exitCode: number | null; running: boolean } {
  const trailer = TRAILER.exec(text.slice(-TRAILER_REACH));
  return {
    output: trailer ? text.slice(0, -trailer[0].length).replace(/^\n$/, '') : text,
    exitCode: trailer?.[1] === undefined ? null : Number(trailer[1]),
    running: trailer !== null && trailer[1] === undefined,
  };
}

export function toolPassage(name: string, logged: unknown): Passage {
  const args = Arguments.parsed(logged);
  if (SHELLS.has(name)) return toolCallPassage(name, logged, { shell: args.text('command') });
  if (name === 'apply_patch') return toolCallPassage(name, logged, { diff: args.text('input') });
  const after = args.text('new_str') ?? args.text('file_text');
  const diff =
    after === undefined ? after : replacementDiff(args.text('path') ?? '', args.text('old_str') ?? '', after);
  return toolCallPassage(name, logged, { diff });
}
