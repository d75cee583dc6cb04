// Changes that the user applies: the edit, the check afterwards, and taking it back.
import { checkOf } from '../../analysis/savings/check';
import type { LeverValue, SettingWish } from '../../analysis/savings/lever';
import { leverNamed } from '../../analysis/savings/levers';
import type { Change } from '../../analysis/savings/plan';
import type { SettingsFile } from '../../model/agent-settings';
import { cloneTest } from '../../readers/repository';
import { linesFor } from '../../settings/agent-files';
import type { History } from '../history';
import { RequestError } from '../../model/request-error';
import { select, type Selected } from '../selection';
import { openFile, type OpenFile } from './agent-files';
import { entriesIn, proposedEdit, settingView, targetOf, type ProposedEdit, type SettingView } from './apply';
import { checkedPick } from './plan';
import { hasEntries, idOf, recorded, type AppliedChange, type Recorded } from './records';
import { startOf, useOf, type Use } from './use';

/** It has a setting, but no replay. */
const EFFORT = 'effort';

export interface ChangeRequest extends Change {
  /** The open project's folder, for its files to be offered and checked. It must never come from a log. */
  readonly folder?: string;
}

/** The use that a file's settings govern: that in one home, or in one project. With `from`, only sessions that began since. */
function useUnder(
  history: History,
  { agent, home, folder = null }: Pick<Change, 'agent' | 'home'> & { readonly folder?: string | null },
  isProjectOnly: boolean,
  from = -Infinity,
): Use {
  const filter = { agent, own: true, folders: isProjectOnly && folder !== null ? [folder] : undefined };
  const selection = select(history, from === -Infinity ? { ...filter, since: '30d' } : filter);
  // The project's other clones have files of their own.
  const isInClone = filter.folders && cloneTest(filter.folders);
  const isGoverned = ({ origin }: Selected) =>
    isInClone ? isInClone(origin.checkout) : origin.home === (home ?? origin.home);
  const sessions = selection.sessions.filter((session) => startOf(session) >= from && isGoverned(session));
  return useOf(history, agent, { ...selection, sessions }, { filter, home, folder: folder ?? undefined });
}

/** That since a change was applied. */
const useSince = (history: History, record: Recorded): Use =>
  useUnder(history, record, record.scope !== 'user', record.time);

/** Without those of a home that is no longer read. */
const recordedHere = (history: History): Recorded[] =>
  recorded(history).filter(({ home }) => home === undefined || history.homes.some(({ path }) => path === home));

function checkedChange(history: History, { lever: name, value }: Change): { value: LeverValue; wish: SettingWish } {
  if (name === EFFORT && typeof value === 'string') return { value, wish: { name, value } };
  const picked = checkedPick(history, { lever: name, value });
  const hasValue = picked.value !== undefined || !picked.lever.parse;
  const wish = hasValue && picked.lever.setting?.(picked.value ?? null);
  if (!wish) throw new RequestError(`${name} has no setting for that value.`);
  return { value: picked.value ?? null, wish };
}

/** The files that a change could go into. */
export function settingTargets(history: History, request: ChangeRequest): SettingView | null {
  const use = useUnder(history, request, false);
  return settingView(checkedChange(history, request).wish, use);
}

function fileOf({ openFiles }: Use, scope: SettingsFile['scope'], unsaved?: string): OpenFile | undefined {
  const file = openFiles.find((one) => one.scope === scope);
  return file && unsaved !== undefined ? openFile({ ...file, paths: [file.path] }, unsaved) : file;
}

/**
 * `text` is the file's text in the editor, which the edit's offsets then refer to. By default, that on disk. Give the
 * answer's `applied` to `recordApplied` once the user has saved the edit.
 */
export function settingEdit(
  history: History,
  request: ChangeRequest & { readonly scope: SettingsFile['scope']; readonly text?: string },
) {
  const { lever, agent, scope, folder = null, text } = request;
  const { value, wish } = checkedChange(history, request);
  const use = useUnder(history, request, scope !== 'user');
  const file = fileOf(use, scope, text);
  const target = file && targetOf(file, wish, use);
  if (!target) throw new RequestError(`${history.agentName(agent)} has no such setting that takes this value.`);
  const entries = entriesIn(file, wish, use);
  const { undo, ...proposal } = proposedEdit(file, entries);
  const previous = leverNamed(lever)?.previous?.(value, use) ?? null;
  const applied = {
    lever,
    agent,
    value,
    home: use.home?.path,
    scope,
    folder: scope === 'user' ? null : folder,
    entries,
    undo,
    previous,
  };
  const earlier = undo.filter((entry) => 'value' in entry && entry.value !== undefined);
  return { ...target, ...proposal, applied, replacedLines: linesFor(file.syntax, earlier) };
}

/** Whether the file on disk has the change. */
export const isSaved = (history: History, change: AppliedChange): boolean =>
  hasEntries(fileOf(useUnder(history, change, change.scope !== 'user'), change.scope), change);

export type CheckedChange = ReturnType<typeof appliedChanges>[number];

/** Each change that is still in its file. An edit that was undone, or never saved, changed nothing. */
export function appliedChanges(history: History) {
  return recordedHere(history).flatMap((record) => {
    const { agent, value, scope, time, previous } = record;
    const use = useSince(history, record);
    const file = fileOf(use, scope);
    if (!hasEntries(file, record)) return [];
    const lever = leverNamed(record.lever);
    // Effort can't be replayed, and so has no check.
    const check = lever ? checkOf(lever, value, previous, use) : null;
    const wish = lever?.setting?.(value);
    return {
      id: idOf(record),
      lever: record.lever,
      agent,
      agentName: history.agentName(agent),
      value,
      title: lever?.title(value) ?? `Set the reasoning effort to ${String(value)}`,
      scope,
      path: file.path,
      time,
      warnings: (wish && targetOf(file, wish, use)?.warnings) ?? [],
      check,
      /** Whether it has usually cost more than it saved, so that taking it back should be offered. */
      isLoss: (check?.saving?.usual ?? 0) < 0,
    };
  });
}

/** The edit that takes an applied change back. `text` is as for `settingEdit`. */
export function undoEdit(
  history: History,
  { id, text }: { readonly id: string; readonly text?: string },
): Omit<ProposedEdit, 'undo'> & { readonly path: string } {
  const record = recordedHere(history).find((one) => idOf(one) === id);
  const file = record && fileOf(useSince(history, record), record.scope, text);
  if (!file) throw new RequestError('No such change was applied.');
  const { edit, problem } = proposedEdit(file, record.undo);
  return { path: file.path, edit, problem };
}
