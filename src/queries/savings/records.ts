// The changes that the user has saved, in a small file beside history.
import fs from 'node:fs';
import path from 'node:path';
import type { LeverValue } from '../../analysis/savings/lever';
import type { Change } from '../../analysis/savings/plan';
import type { SettingEntry, SettingsFile } from '../../model/agent-settings';
import type { History } from '../history';

export const APPLIED_FILE = 'savings.json';

/** All that is kept of a change. Of the agent's file it holds only the keys that were changed. */
export interface AppliedChange extends Change {
  readonly scope: SettingsFile['scope'];
  /** The project's folder, unless the scope is `user`. */
  readonly folder: string | null;
  readonly entries: readonly SettingEntry[];
  readonly undo: readonly SettingEntry[];
  readonly previous: LeverValue;
}

export type Recorded = AppliedChange & { readonly time: number };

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

export const idOf = ({ agent, lever, scope, folder }: AppliedChange) => JSON.stringify([agent, lever, scope, folder]);
