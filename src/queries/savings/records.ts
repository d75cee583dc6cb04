// The changes that the user has saved, in a small file beside history.
import fs from 'node:fs';
import path from 'node:path';
import type { LeverValue } from '../../analysis/savings/lever';
import type { Change } from '../../analysis/savings/plan';
import type { SettingEntry, SettingsFile } from '../../model/agent-settings';
import type { History } from '../history';

const APPLIED_FILE = 'savings.json';

/** All that is kept of a change. Of the agent's file it holds only the keys that were changed. */
export interface AppliedChange extends Change {
  readonly scope: SettingsFile['scope'];
  /** The project's folder, unless the scope is `user`. */
  readonly folder: string | null;
  readonly entries: readonly SettingEntry[];
  readonly undo: readonly SettingEntry[];
  readonly previous: LeverValue;
}

type Recorded = AppliedChange & { readonly time: number };

const isRecorded = (change: Partial<Recorded> | null): change is Recorded =>
  typeof change?.time === 'number' &&
  [change.lever, change.agent, change.scope].every((text) => typeof text === 'string') &&
  [change.entries, change.undo].every((entries) => Array.isArray(entries));

export function recorded({ options: { store } }: History): Recorded[] {
  try {
    const text = store === null ? '[]' : fs.readFileSync(path.join(store, APPLIED_FILE), 'utf8');
    return (JSON.parse(text) as Partial<Recorded>[]).filter(isRecorded);
  } catch {
    return [];
  }
}

async function changeRecords(history: History, change: (records: Recorded[]) => Recorded[]): Promise<void> {
  const { store } = history.options;
  if (store === null) return;
  const { whileLocked, writePrivately } = await import('../../io/private-files');
  await whileLocked(store, APPLIED_FILE, () => {
    const file = path.join(store, APPLIED_FILE);
    const changed = change(recorded(history));
    if (changed.length === 0) fs.rmSync(file, { force: true });
    else writePrivately(file, JSON.stringify(changed));
  });
}

export const idOf = ({ agent, lever, scope, folder }: AppliedChange) => JSON.stringify([agent, lever, scope, folder]);

/** The check counts from now. It takes the place of an earlier change of the same lever in the same file. */
export const recordApplied = (history: History, change: AppliedChange): Promise<void> =>
  changeRecords(history, (records) => [
    ...records.filter((record) => idOf(record) !== idOf(change)),
    { ...change, time: history.now() },
  ]);

/** Removes the records of changes to a project's own files, once none of its sessions is left. */
export async function forgetApplied(history: History, projectsLeft: readonly (string | null)[]): Promise<void> {
  const isKept = ({ folder }: Recorded) => folder === null || projectsLeft.some(history.workspaceTest([folder]));
  if (!recorded(history).every(isKept)) await changeRecords(history, (records) => records.filter(isKept));
}
