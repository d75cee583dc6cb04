import { hashText } from '../../io/hash';
import { measureText } from '../../io/measure';
import type { FactSink, FileChange, Id, ToolIntent } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, patchChanges, replacementSums } from '../shared/changes';
import { intents } from '../shared/intents';
import { parseIfJson } from '../shared/json-values';
import { tools, toolTable } from '../shared/tool-table';
import { addToolCall, addToolResult, recordsIn } from '../shared/tools';
import { itemsOf, textIn } from './chat';
import { toolOutcomeOf, type OutcomeFlags } from './outcomes';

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

const mcpOrOther = (name: string) => (name.startsWith('mcp_') ? intents.mcp(name.split('_')[1]) : intents.other());

const intentOf = toolTable(
  {
    run_in_terminal: tools.shell(),
    read_file: tools.read('filePath'),
    list_dir: intents.list,
    'grep_search file_search': tools.search('rows'),
    'semantic_search list_code_usages github_repo': tools.search('uncountable'),
    fetch_webpage: intents.fetch,
    'runSubagent search_subagent': tools.subagent('agentName'),
    'await_terminal get_terminal_output': () => intents.wait(),
  },
  mcpOrOther,
);

function rowsIn(output: string, { role, yields }: ToolIntent): number | null {
  if (yields !== 'rows') return null;
  const found = role === 'search' ? FOUND.exec(output) : null;
  return found ? Number(found[1] ?? 0) : recordsIn(output);
}

/** A tool call with its result and its edits, from any of the stores. */
export function addToolUse(facts: FactSink, use: ToolUse): void {
  const { id, name, call, cwd, output } = use;
  const args = Arguments.parsed(parseIfJson(use.args));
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
    // An empty output is one that the terminal didn't capture.
    printed: text.trimStart().startsWith('Command produced no output') ? '' : text || undefined,
  });
}

/** A span holds a result as plain text, or as the JSON of its tree. */
export const spanOutput = (result: string | null | undefined): string =>
  (result?.startsWith('{"node":') ? textIn(parseIfJson(result)) : result) ?? '';
