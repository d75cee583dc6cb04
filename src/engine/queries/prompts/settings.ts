// These are shared settings, in the store's folder, so no workspace can name a judge, trust a host or lift an exclusion.
import os from 'node:os';
import path from 'node:path';
import { isAbsolute, isWithin, resolvePath } from '../../../model/paths';
import type { Identity } from '../../../prompts/clusters';
import { apiRoot } from '../../../prompts/judges/hosts';
import type { JudgeSetting } from '../../../prompts/judges/judge';
import type { TierModels } from '../../../prompts/tiers';
import { dataFolder } from '../../data-folder';
import type { History } from '../../history';
import {
  changeSetting,
  defineSetting,
  hasFields,
  isRecord,
  listOfValid,
  readSetting,
  settingProblems,
  SETTINGS_FILE,
  validFields,
  type Setting,
} from '../../shared-settings';

const DEFAULT_RETENTION_DAYS = 90;
const LONGEST_RETENTION_DAYS = 36_500;

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

const isJudge = hasFields<JudgeSetting>({
  model: isText,
  endpoint: (value) => value === undefined || (isText(value) && apiRoot(value) !== null),
  keyVariable: (value) => value === undefined || (isText(value) && /^\w+$/.test(value)),
});

const single =
  <T>(wanted: string, accepts: (value: unknown) => boolean, otherwise: T): Setting<T>['read'] =>
  (value, complain) => {
    if (accepts(value)) return value as T;
    if (value !== undefined) complain('', wanted, value);
    return otherwise;
  };

const MODEL = ['a model', isText] as const;
const readTiers = validFields<TierModels>({ low: MODEL, medium: MODEL, high: MODEL });

const SETTINGS = {
  judges: defineSetting(
    'judges',
    listOfValid<JudgeSetting>('a model and, optionally, an http or https endpoint and a keyVariable', isJudge),
  ),
  trustedHosts: defineSetting(
    'trustedHosts',
    listOfValid<string>(
      'a host name, such as api.example.com',
      (host) => isText(host) && /^(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?$/i.test(host),
    ),
  ),
  neverJudge: defineSetting('neverJudge', listOfValid<string>("a project's name or path, or a fingerprint", isText)),
  scope: defineSetting('judgeScope', single<string | null>('a sentence', isText, null)),
  retentionDays: defineSetting(
    'promptRetentionDays',
    single(
      'a whole number of days',
      (days) => Number.isInteger(days) && Number(days) > 0 && Number(days) <= LONGEST_RETENTION_DAYS,
      DEFAULT_RETENTION_DAYS,
    ),
  ),
  tierModels: defineSetting('tierModels', (value = {}, complain) => {
    if (!isRecord(value)) complain('', 'an object of vendors', value);
    return Object.fromEntries(
      Object.entries(isRecord(value) ? value : {}).map(([vendor, models]) => [
        vendor,
        readTiers(models, (where, ...rest) => complain(`.${vendor}${where}`, ...rest)),
      ]),
    );
  }),
};

type Name = keyof typeof SETTINGS;

/** A look at other logs keeps no history, but the user's exclusions hold for it too. */
const folderOf = (history: History) => history.options.store ?? dataFolder();

export const promptSetting = <N extends Name>(history: History, name: N) =>
  readSetting<unknown>(folderOf(history), SETTINGS[name]) as ReturnType<(typeof SETTINGS)[N]['read']>;

/** What is wrong with these settings, by default all of the analysis's, or with their file. */
export const faultsIn = (history: History, names = Object.keys(SETTINGS) as Name[]): string[] =>
  settingProblems(folderOf(history))
    .filter((problem) => problem.name === null || names.some((name) => SETTINGS[name].name === problem.name))
    // Here no default steps in.
    .map(({ message }) => message.replace(/ [^.]+ meanwhile\.$/, ''));

/** In doubt it matches: a folder, by its path or its name, covers all projects in it. */
export function exclusionTest(history: History): (cluster: Pick<Identity, 'fingerprint' | 'project'>) => boolean {
  const entries = promptSetting(history, 'neverJudge').map((entry) =>
    entry.trim().replace(/^~(?=$|[\\/])/, () => os.homedir()),
  );
  const folders = entries.filter(isAbsolute).map((entry) => resolvePath(entry).toLowerCase().replace(/\/$/, ''));
  const names = entries.filter((entry) => !isAbsolute(entry)).map((entry) => resolvePath(entry).toLowerCase());
  return ({ fingerprint, project }) => {
    const root = project?.toLowerCase();
    return (
      names.some((name) => name.length >= 6 && fingerprint.startsWith(name)) ||
      (root !== undefined &&
        (names.some((name) => `/${root}/`.includes(`/${name}/`)) || folders.some((folder) => isWithin(root, folder))))
    );
  };
}

export type ListChange = { readonly isListed: boolean } & (
  | { readonly list: 'judges'; readonly entry: JudgeSetting }
  | { readonly list: 'trustedHosts' | 'neverJudge'; readonly entry: string }
);

const nameOf = (entry: JudgeSetting | string) => (typeof entry === 'string' ? entry : entry.model);

/** Adds an entry to a list, or takes it off. */
export async function changePromptList(history: History, { list, entry, isListed }: ListChange) {
  let wasListed = false;
  await changeSetting<(JudgeSetting | string)[]>(folderOf(history), SETTINGS[list], (entries) => {
    const others = entries.filter((other) => nameOf(other) !== nameOf(entry));
    wasListed = others.length < entries.length;
    return isListed ? [...others, entry] : others;
  });
  return { file: path.join(folderOf(history), SETTINGS_FILE), wasListed };
}
