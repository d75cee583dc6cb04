import { distinct } from '../../../model/collections';
import type { History } from '../../history';
import { changeSetting, HOMES, settingProblems, type SettingProblem } from '../../shared-settings';

export const badSettings = ({ options }: History): SettingProblem[] => settingProblems(options.store);

export const addHome = ({ options }: History, { folder }: { folder: string }): Promise<void> =>
  changeSetting(options.store, HOMES, (homes) => distinct([...homes, folder]));
