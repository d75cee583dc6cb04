import { hashText } from '../../io/hash';
import { measureText } from '../../io/measure';
import type { FactSink, FileChange, Id, ToolIntent } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, patchChanges, replacementSums } from '../shared/changes';
import { intents } from '../shared/intents';
import { shellIntent } from '../shared/shell-intent';
import { addToolCall, addToolResult, recordsIn } from '../shared/tools';
import { itemsOf, textIn } from './chat';
import { parsed, toolOutcomeOf, type OutcomeFlags } from './outcomes';

const FOUND = /^\s*(?:(\d+) (?:match|total result)|No (?:matches|files) found)/;

export interface ToolUse extends OutcomeFlags {
  readonly id: Id;
  readonly name: string;
  /** As logged: mostly a JSON text. */
  readonly args: unknown;
  readonly call?: Id;
  readonly cwd: string | null;
  /** Null where the result isn't logged. */
  readonly output: string | null;
  readonly endedAt?: number;
}

/** The replacements that a tool call asks for, if it is of that kind. */
export function replacementsIn(name: string, args: Arguments): { path: string; before: string; after: string }[] {
  const several = name === 'multi_replace_string_in_file' ? itemsOf(args.value('replacements') as unknown[]) : [];
  return (name === 'replace_string_in_file' ? [args] : several.map((one) => Arguments.parsed(one))).map((one) => ({
    path: one.text('filePath') ?? '',
    before: one.text('oldString') ?? '',
    after: one.text('newString') ?? '',
  }));
}

function changesOf(name: string, args: Arguments, cwd: string | null): FileChange[] {
  const path = args.text('filePath');
  if (name === 'apply_patch') return patchChanges(args.text('input') ?? '', cwd);
  if (path && name === 'create_file')
    return [changeOf(resolvePath(path, cwd), { creates: true, after: hashText(args.text('content') ?? '') | 0 })];
  // These give only a sketch of the new text.
  if (path && (name === 'insert_edit_into_file' || name === 'edit_notebook_file'))
    return [changeOf(resolvePath(path, cwd), {})];
  return replacementsIn(name, args)
    .filter((one) => one.path !== '')
    .map((one) => changeOf(resolvePath(one.path, cwd), replacementSums(one.before, one.after)));
}

function intentOf(name: string, args: Arguments, cwd: string | null): ToolIntent {
  switch (name) {
    case 'run_in_terminal':
      return shellIntent(args.text('command') ?? '', cwd);
    case 'read_file':
      return intents.read(args.text('filePath'), cwd);
    case 'list_dir':
      return intents.list();
    case 'grep_search':
    case 'file_search':
      return intents.search('rows');
    case 'semantic_search':
    case 'list_code_usages':
    case 'github_repo':
      return intents.search('uncountable');
    case 'fetch_webpage':
      return intents.fetch();
    case 'runSubagent':
    case 'search_subagent':
      return intents.subagent(args.text('agentName'));
    case 'await_terminal':
    case 'get_terminal_output':
      return intents.wait();
    default:
      return name.startsWith('mcp_') ? intents.mcp(name.split('_')[1]) : intents.other();
  }
}

function rowsIn(output: string, { role, yields }: ToolIntent): number | null {
  if (yields !== 'rows') return null;
  const found = role === 'search' ? FOUND.exec(output) : null;
  return found ? Number(found[1] ?? 0) : recordsIn(output);
}

/** A tool call with its result and its edits, from any of the stores. */
export function addToolUse(facts: FactSink, use: ToolUse): void {
  const { id, name, call, cwd, output } = use;
  const args = Arguments.parsed(parsed(use.args));
  const changes = changesOf(name, args, cwd);
  const intent = changes.length > 0 ? intents.edit(changes.map(({ path }) => path)) : intentOf(name, args, cwd);
  addToolCall(facts, { id, name, intent, args: args.hash(intent), bytes: args.bytes, call });
  addChanges(facts, id, changes);
  if (output === null && !use.refused && !use.failed && use.exitCode === undefined) return;
  const text = output ?? '';
  facts.time = use.endedAt ?? facts.time;
  addToolResult(facts, id, measureText(text), {
    ...toolOutcomeOf(text, use, name === 'run_in_terminal'),
    rows: rowsIn(text, intent),
  });
}

/** A span holds a result as plain text, or as the JSON of its tree. */
export const spanOutput = (result: string | null | undefined): string =>
  (result?.startsWith('{"node":') ? textIn(parsed(result)) : result) ?? '';
