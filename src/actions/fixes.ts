// Keeps the record of the instruction lines that were proposed.
import fs from 'node:fs';
import { fileWith, FIXES_FILE, recordedFixes, type Fix, type RecordedFix } from '../queries/fixes';
import type { History } from '../queries/history';
import { changeList } from '../settings/side-files';

const changeFixes = (history: History, change: (fixes: RecordedFix[]) => RecordedFix[]) =>
  changeList(history.options.store, FIXES_FILE, () => change(recordedFixes(history)));

/** A line is proposed as an unsaved edit, and so has no effect yet. */
export const recordFix = (history: History, { project, root, file, line, kind }: Fix): Promise<void> =>
  changeFixes(history, (fixes) => [
    ...fixes.filter(
      (fix) => history.projects.keyNow(fix.project) !== project || fix.file !== file || fix.line !== line,
    ),
    { project, root, file, line, kind, time: history.now(), isUnsaved: true },
  ]);

/** Dates the proposed lines that have reached their files, which the editor asks for at each save. */
export async function noteSavedFixes(history: History): Promise<{ isChanged: boolean }> {
  const savedIn = (fix: RecordedFix) => (fix.isUnsaved ? fileWith(fix) : undefined);
  function dated(fix: RecordedFix): RecordedFix {
    const file = savedIn(fix);
    return file === undefined ? fix : { ...fix, time: fs.statSync(file).mtimeMs, isUnsaved: undefined };
  }
  const isChanged = recordedFixes(history).some(savedIn);
  if (isChanged) await changeFixes(history, (fixes) => fixes.map(dated));
  return { isChanged };
}

/** Removes every path and line that was recorded for projects that are gone. */
export async function forgetFixes(history: History, isGone: (project: string) => boolean): Promise<void> {
  if (recordedFixes(history).some(({ project }) => isGone(project)))
    await changeFixes(history, (fixes) => fixes.filter(({ project }) => !isGone(project)));
}
