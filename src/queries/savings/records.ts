// The changes that the user has saved, in a small file beside history.
import type { LeverValue } from '../../analysis/savings/lever';
import type { Change } from '../../analysis/savings/plan';
import type { SettingEntry, SettingsFile } from '../../model/agent-settings';
import { holds } from '../../settings/agent-files';
import { readList } from '../../settings/side-files';
import type { History } from '../history';
import type { OpenFile } from './agent-files';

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

const isRecorded = (change: Partial<Recorded> | null) =>
  typeof change?.time === 'number' &&
  [change.lever, change.agent, change.scope].every((text) => typeof text === 'string') &&
  [change.entries, change.undo].every((entries) => Array.isArray(entries));

export const recorded = ({ options }: History): Recorded[] => readList(options.store, APPLIED_FILE, isRecorded);

export const idOf = ({ agent, lever, scope, folder, home }: AppliedChange) =>
  JSON.stringify([agent, lever, scope, folder ?? home]);

export const hasEntries = (file: OpenFile | undefined, { entries }: AppliedChange): file is OpenFile =>
  file !== undefined && entries.every((entry) => holds(file.lookup, entry));
