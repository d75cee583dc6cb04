// The files beside history quote sessions and name projects. What history has forgotten must leave them too.
import { forgetSharedProjects } from '../export/share/choices';
import { resolvePath } from '../model/paths';
import { readSettings } from '../settings';
import { changeSetting } from '../settings/change';
import { textTombstone } from '../store/forgetting';
import type { History } from '../queries/history';
import { forgetPrompts } from '../prompts/queries/analysis';
import { forgetApplied } from './applied-changes';
import { forgetFixes } from './fixes';
import { forgetFolders } from './projects';

export async function eraseLeftovers(history: History): Promise<void> {
  const { projects, store } = history;
  const keys = projects.all.map(({ key }) => key);
  const forgotten = store.forgotten();
  // A project can also be absent because its part of history has not arrived yet.
  const cannotArrive = (project: string) => store.isComplete || forgotten.has(textTombstone(project));
  const isGone = (project: string | null) => project !== null && !projects.at(project) && cannotArrive(project);
  await forgetFixes(history, isGone);
  await forgetApplied(
    history,
    (folder) => !keys.some(history.workspaceTest([folder])) && cannotArrive(resolvePath(folder)),
  );
  if (store.folder !== null && readSettings(store.folder).mutedFindings.some(({ project }) => isGone(project)))
    await changeSetting(store.folder, 'mutedFindings', (muted) => muted.filter(({ project }) => !isGone(project)));
  await forgetFolders(history, isGone);
  await forgetSharedProjects(store.folder, isGone);
  await forgetPrompts(history, (key) => forgotten.cutoffOf(key) !== undefined);
}
