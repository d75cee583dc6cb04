// What Copilot's tools do, for the events and for OpenTelemetry alike.
import { hashText } from '../../io/hash';
import type { FactSink, FileChange, Id, ToolIntent } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import type { Arguments } from '../shared/arguments';
import { addChanges, changeOf, patchChanges, replacementSums } from '../shared/changes';
import { intents } from '../shared/intents';
import { shellIntent } from '../shared/shell-intent';
import { addToolCall } from '../shared/tools';

export const SHELLS = new Set(['bash', 'powershell', 'local_shell']);

export interface ToolRequest {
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

function intentOf(operation: string, { args, cwd, server, skill }: ToolRequest): ToolIntent {
  if (server !== undefined) return intents.mcp(server);
  if (SHELLS.has(operation)) return shellIntent(args?.text('command') ?? '', cwd);
  switch (operation) {
    case 'view':
      return intents.read(args?.text('path'), cwd);
    case 'grep':
    case 'rg':
    case 'glob':
      return intents.search(args ? 'lines' : 'uncountable', args?.text('path') ?? args?.text('paths'), cwd);
    case 'web_search':
      return intents.search('uncountable');
    case 'web_fetch':
      return intents.fetch();
    case 'skill':
      return intents.skill(skill ?? args?.text('skill'));
    case 'task':
      return intents.subagent(args?.text('agent_type'));
    case 'read_bash':
    case 'read_powershell':
    case 'read_agent': {
      const seconds = args?.number('delay') ?? args?.number('timeout');
      return intents.wait(seconds === undefined ? undefined : seconds * 1000);
    }
    default:
      return intents.other();
  }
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

/** Parts a shell's output from its last line, which holds a changing id and, in 1.0.48, the only word of the status. */
export function shellOutput(text: string): { output: string; exitCode: number | null; running: boolean } {
  const trailer = TRAILER.exec(text.slice(-TRAILER_REACH));
  return {
    output: trailer ? text.slice(0, -trailer[0].length).replace(/^\n$/, '') : text,
    exitCode: trailer?.[1] === undefined ? null : Number(trailer[1]),
    running: trailer !== null && trailer[1] === undefined,
  };
}
