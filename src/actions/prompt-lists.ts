// Changes to the lists that say which models judge prompts, at which hosts, and what is never sent.
import path from 'node:path';
import type { JudgeSetting } from '../prompts/judges/judge';
import { settingsFolderOf } from '../prompts/queries/settings';
import type { History } from '../queries/history';
import { SETTINGS_FILE, type Settings } from '../settings';
import { changeSetting } from '../settings/change';

export type ListChange = { readonly isListed: boolean } & (
  | { readonly list: 'judges'; readonly entry: JudgeSetting }
  | { readonly list: 'trustedHosts' | 'neverJudge'; readonly entry: string }
);

const nameOf = (entry: JudgeSetting | string) => (typeof entry === 'string' ? entry : entry.model);

/** Adds an entry to a list, or takes it off. */
export async function changePromptList(history: History, { list, entry, isListed }: ListChange) {
  let wasListed = false;
  await changeSetting(settingsFolderOf(history), list, (entries: (JudgeSetting | string)[]) => {
    const others = entries.filter((other) => nameOf(other) !== nameOf(entry));
    wasListed = others.length < entries.length;
    return (isListed ? [...others, entry] : others) as Settings[typeof list];
  });
  if (list === 'judges' && !isListed)
    await (await import('../prompts/queries/verdicts')).setVerdictsAside(history, entry.model);
  return { file: path.join(settingsFolderOf(history), SETTINGS_FILE), wasListed };
}
