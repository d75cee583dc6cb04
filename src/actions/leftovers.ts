// The files beside history quote sessions and name projects. What history has forgotten must leave them too.
import { readSettings } from '../settings';
import { changeSetting } from '../settings/change';
import { textTombstone } from '../store/forgetting';
import type { History } from '../queries/history';
import { forgetPrompts } from '../prompts/queries/analysis';
import { forgetApplied } from './applied-changes';
import { forgetFixes } from './fixes';

export async function eraseLeftovers(history: History): Promise<void> {
  const { rollups, store } = history;
  const projects = new Set([...rollups.values()].map(({ origin }) => origin.project));
  const forgotten = store.forgotten();
  // A project can also be absent because its part of history has not arrived yet.
  const isGone = (project: string | null) =>
    project !== null && !projects.has(project) && (store.isComplete || forgotten.has(textTombstone(project)));
  await forgetFixes(history, isGone);
  await forgetApplied(history, [...projects]);
  if (store.folder !== null && readSettings(store.folder).mutedFindings.some(({ project }) => isGone(project)))
    await changeSetting(store.folder, 'mutedFindings', (muted) => muted.filter(({ project }) => !isGone(project)));
  await forgetPrompts(history, (key) => forgotten.cutoffOf(key) !== undefined);
}
