// Proposes a change as an edit of the agent's own settings file. The user saves it: nothing here writes that file.
import type { SettingWish } from '../../analysis/savings/lever';
import { contextFor, entriesFor } from '../../analysis/savings/settings';
import type { SettingEntry } from '../../model/agent-settings';
import { editFor, holds, linesFor, SettingsProblem, type TextEdit } from '../../settings/agent-files';
import { problemIn, type OpenFile } from './agent-files';
import type { Use } from './use';

export type SettingTarget = NonNullable<ReturnType<typeof targetOf>>;

export interface SettingView {
  /** The user's own file first. None if the setting can't be applied. */
  readonly targets: readonly SettingTarget[];
  /** Then, where to look. */
  readonly hint: string | null;
}

export const entriesIn = (file: OpenFile, wish: SettingWish, use: Use): SettingEntry[] =>
  entriesFor(wish, use.settings, contextFor(use, file.lookup));

/** Items of a list add up over files, and a value in a stronger file wins. */
function overrulingIn(stronger: OpenFile, wish: SettingWish, use: Use): string[] {
  return entriesIn(stronger, wish, use)
    .filter((entry) => !('item' in entry) && stronger.lookup(...entry.path) !== undefined)
    .filter((entry) => !holds(stronger.lookup, entry))
    .map(({ path }) => `${path.join('.')} in ${stronger.path} overrules it.`);
}

function overrulingVariables(wish: SettingWish, entries: readonly SettingEntry[], use: Use): string[] {
  const { variables, variablesKey } = use.settings;
  return (variables?.[wish.name] ?? []).flatMap((name) => {
    if (use.variables[name]) return `The environment variable ${name} overrules it.`;
    const isEdited = entries.some(({ path }) => path.at(-1) === name);
    const file = variablesKey && !isEdited && use.openFiles.find(({ lookup }) => lookup(variablesKey, name));
    return file ? `The variable ${name} in ${file.path} overrules it.` : [];
  });
}

export function targetOf(file: OpenFile, wish: SettingWish, use: Use) {
  const entries = entriesIn(file, wish, use);
  if (entries.length === 0) return null;
  const { scope, path, exists, syntax, caveat } = file;
  const stronger = use.openFiles.slice(
    0,
    use.openFiles.findIndex((other) => other.scope === scope),
  );
  return {
    scope,
    path,
    exists,
    syntax,
    /** What to put in the file. In TOML, plain keys go above the first table. */
    lines: linesFor(syntax, entries),
    note: use.settings.notes?.[wish.name] ?? null,
    isSet: entries.every((entry) => holds(file.lookup, entry)),
    /** Sentences on whatever would keep the change from taking effect, such as a stronger file or a variable. */
    warnings: [
      ...(caveat ? [caveat] : []),
      ...stronger.flatMap((other) => overrulingIn(other, wish, use)),
      ...overrulingVariables(wish, entries, use),
    ],
  };
}

/** Null where nothing is known of the setting. */
export function settingView(wish: SettingWish, use: Use): SettingView | null {
  const targets = use.openFiles.toReversed().flatMap((file) => targetOf(file, wish, use) ?? []);
  const hint = targets.length > 0 ? null : (use.settings.hints?.[wish.name] ?? null);
  return targets.length > 0 || hint !== null ? { targets, hint } : null;
}

/** With a `problem`, the file is left alone. With neither that nor an `edit`, it needs no change. */
export interface ProposedEdit {
  readonly edit: TextEdit | null;
  readonly problem: string | null;
  readonly undo: readonly SettingEntry[];
}

export function proposedEdit(file: OpenFile, entries: readonly SettingEntry[]): ProposedEdit {
  if (file.problem !== null) return { edit: null, problem: file.problem, undo: [] };
  try {
    return { ...editFor(file.text, file.syntax, entries), problem: null };
  } catch (error) {
    if (!(error instanceof SettingsProblem)) throw error;
    return { edit: null, problem: problemIn(file.path, error), undo: [] };
  }
}
