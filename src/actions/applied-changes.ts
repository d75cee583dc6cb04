// Keeps the record of the changes that the user has saved in agents' settings.
import fs from 'node:fs';
import path from 'node:path';
import { whileLocked, writePrivately } from '../io/private-files';
import type { History } from '../queries/history';
import { APPLIED_FILE, idOf, recorded, type AppliedChange, type Recorded } from '../queries/savings/records';

async function changeRecords(history: History, change: (records: Recorded[]) => Recorded[]): Promise<void> {
  const { store } = history.options;
  if (store === null) return;
  await whileLocked(store, APPLIED_FILE, () => {
    const file = path.join(store, APPLIED_FILE);
    const changed = change(recorded(history));
    if (changed.length === 0) fs.rmSync(file, { force: true });
    else writePrivately(file, JSON.stringify(changed));
  });
}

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
export async function forgetApplied(history: History, projectsLeft: readonly (string | null)[]): Promise<void> {
  const isKept = ({ folder }: Recorded) => folder === null || projectsLeft.some(history.workspaceTest([folder]));
  if (!recorded(history).every(isKept)) await changeRecords(history, (records) => records.filter(isKept));
}
