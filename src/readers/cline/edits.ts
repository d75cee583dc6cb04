import { measureText } from '../../io/measure';
import type { FileChange } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import type { Arguments } from '../shared/arguments';
import { changeOf, patchChanges, replacementSums } from '../shared/changes';
import { asText, isObject } from '../shared/json-values';
import { replacementDiff } from '../shared/passages';

export const EDITORS = new Set([
  'editor',
  'write_to_file',
  'replace_in_file',
  'apply_diff',
  'apply_patch',
  'edit',
  'edit_file',
  'search_replace',
  'search_and_replace',
  'insert_content',
]);

/** Cline fences a block with `-` and `+`. Roo Code uses `<` and `>`, and adds line numbers. */
const SEARCH_AND_REPLACE =
  /^[-<]{3,} SEARCH>?\r?\n(?:(?::\w+:.*\r?\n)+-{7}\r?\n|-{7}\r?\n)?([^]*?)^={3,}\r?\n([^]*?)^[+>]{3,} REPLACE/gm;

/** The files that a call names: one, a list, or XML within its `args`. */
export function pathsIn(args: Arguments): string[] {
  const nested = [...(args.text('args') ?? '').matchAll(/<path>([^<]+)<\/path>/g)].map((match) => match[1]!.trim());
  const named = ['path', 'absolutePath', 'file_path', 'files', 'file_paths', 'paths'].flatMap(
    (key) => args.value(key) ?? [],
  );
  return [...nested, ...named.flatMap((file) => asText(isObject(file) && 'path' in file ? file.path : file) || [])];
}

function replacementIn(args: Arguments): [before: string, after: string] | null {
  const after = args.text('new_text') ?? args.text('new_string');
  if (after !== undefined) return [args.text('old_text') ?? args.text('old_string') ?? '', after];
  const blocks = [...(args.text('diff') ?? args.text('args') ?? '').matchAll(SEARCH_AND_REPLACE)];
  return blocks.length > 0
    ? [blocks.map((block) => block[1]).join(''), blocks.map((block) => block[2]).join('')]
    : null;
}

const patchIn = (args: Arguments) => args.text('patch') ?? args.text('input');

export function fileChangesIn(args: Arguments, cwd: string | null): FileChange[] {
  const patch = patchIn(args);
  if (patch !== undefined) return patchChanges(patch, cwd);
  const paths = pathsIn(args).map((path) => resolvePath(path, cwd));
  if (paths.length !== 1) return paths.map((path) => changeOf(path, {}));
  const replacement = replacementIn(args);
  const content = args.text('content');
  if (replacement || content === undefined)
    return [changeOf(paths[0]!, replacement ? replacementSums(...replacement) : {})];
  const isInsertion = args.value('line') !== undefined;
  return [changeOf(paths[0]!, isInsertion ? replacementSums('', content) : { after: measureText(content).hash })];
}

export function diffIn(args: Arguments): string | undefined {
  const [before, after] = replacementIn(args) ?? ['', args.text('content')];
  return after === undefined ? patchIn(args) : replacementDiff(pathsIn(args).join(', '), before, after);
}
