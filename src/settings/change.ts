import path from 'node:path';
import { checked, problemWith, readSettings, SETTINGS_FILE, settingsText } from '.';
import type { SettingName, Settings } from '.';
import { RequestError } from '../model/request-error';

/** Replaces one setting, and keeps all else in the file. It refuses to store a bad value, or to write over one. */
export async function changeSetting<N extends SettingName>(
  folder: string | null,
  name: N,
  change: (current: Settings[N]) => Settings[N],
): Promise<void> {
  if (folder === null) throw new RequestError('Nothing can be saved with sample data, or with --home and no --store.');
  const { whileLocked, writePrivately } = await import('../io/private-files');
  const { withSetting } = await import('./edit');
  await whileLocked(folder, 'settings', () => {
    const text = settingsText(folder);
    const problem = problemWith(folder, name);
    if (problem) throw new RequestError(`Nothing was changed. ${problem.fault}`);
    if (typeof text !== 'string') throw text;
    const value = change(readSettings(folder)[name]);
    const [mistake] = checked(JSON.stringify({ [name]: value })).mistakes;
    if (mistake) throw new RequestError(mistake.reason);
    const changed = withSetting(text, name, value);
    if (changed !== text) writePrivately(path.join(folder, SETTINGS_FILE), changed);
  });
}
