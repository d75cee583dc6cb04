// These are shared settings, in the store's folder, so no workspace can name a judge, trust a host or lift an exclusion.
import { memoized } from '../../model/memo';
import { isAbsolute, isWithin, resolvePath } from '../../model/paths';
import type { Cluster, Identity } from '../clusters';
import { readSettings, settingProblems, type SettingName, type Settings } from '../../settings';
import { expandHome } from '../../settings/addresses';
import { dataFolder } from '../../settings/data-folder';
import type { History } from '../../queries/history';

/** With their defaults, prompts would be sent or verdicts dropped, so a misspelt key counts as a mistake in them. */
const SAFEGUARDS: readonly SettingName[] = ['neverJudge', 'promptRetentionDays'];
const PROMPT_SETTINGS: readonly SettingName[] = [...SAFEGUARDS, 'judges', 'trustedHosts', 'judgeScope', 'tierModels'];

/** A look at other logs keeps no history, but the user's exclusions hold for it too. */
export const settingsFolderOf = (history: History) => history.options.store ?? dataFolder();

export const promptSetting = <N extends SettingName>(history: History, name: N): Settings[N] =>
  readSettings(settingsFolderOf(history))[name];

/** What is wrong with these settings, by default all of the analysis's, or with their file. */
export const settingFaults = (history: History, names = PROMPT_SETTINGS): string[] =>
  settingProblems(settingsFolderOf(history))
    .filter(({ name, nearestKey }) =>
      names.some((own) => name === null || name === own || (nearestKey === own && SAFEGUARDS.includes(own))),
    )
    .map(({ fault }) => fault);

/** In doubt it matches: a folder, by its path or its name, covers each project with a clone in it, and a cluster all that came of it. */
export function exclusionTest(history: History): (cluster: Cluster) => boolean {
  const entries = promptSetting(history, 'neverJudge').map((entry) => expandHome(entry.trim()));
  const folders = entries.filter(isAbsolute).map((entry) => resolvePath(entry).toLowerCase().replace(/\/$/, ''));
  const names = entries.filter((entry) => !isAbsolute(entry)).map((entry) => resolvePath(entry).toLowerCase());
  const isListedPlace = (root: string) =>
    names.some((name) => `/${root}/`.includes(`/${name}/`)) || folders.some((folder) => isWithin(root, folder));
  const isListedProject = memoized((key: string | null) => {
    const project = history.projects.at(key);
    return (
      project && [project.name, project.label, ...project.aliases].some((root) => isListedPlace(root.toLowerCase()))
    );
  });
  const isListed = ({ fingerprint, project }: Identity) =>
    names.some((name) => name.length >= 6 && fingerprint.startsWith(name)) || isListedProject(project);
  return (cluster) => [cluster, ...cluster.predecessors].some(({ identity }) => isListed(identity));
}
