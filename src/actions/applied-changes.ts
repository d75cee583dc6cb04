// Keeps the record of the changes that the user has saved in agents' settings.
import type { History } from '../queries/history';
import { APPLIED_FILE, idOf, recorded, type AppliedChange, type Recorded } from '../queries/savings/records';
import { changeList } from '../settings/side-files';

const changeRecords = (history: History, change: (records: Recorded[]) => Recorded[]) =>
  changeList(history.options.store, APPLIED_FILE, () => change(recorded(history)));

/**
 * Records a change if its file on disk has it, and says whether it did. The check counts from now. It takes the place
 * of an earlier change of the same lever in the same file.
 */
export async function recordApplied(history: History, change: AppliedChange): Promise<boolean> {
  const { isSaved } = await import('../queries/savings/applied');
  if (!isSaved(history, change)) return false;
  await changeRecords(history, (records) => [
    ...records.filter((record) => idOf(record) !== idOf(change)),
    { ...change, time: history.now() },
  ]);
  return true;
}

/** Removes the records of changes to a project's own files, once none of its sessions is left. */
export async function forgetApplied(history: History, isGone: (folder: string) => boolean): Promise<void> {
  const isKept = ({ folder }: Recorded) => folder === null || !isGone(folder);
  if (!recorded(history).every(isKept)) await changeRecords(history, (records) => records.filter(isKept));
}
