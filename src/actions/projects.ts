// Merging, splitting and renaming projects. Each is an entry in the `projects` setting, and changes nothing in history.
import { nameRefusal } from '../format/projects';
import { listOf } from '../format/text';
import { distinct } from '../model/collections';
import { isAbsolute, resolvePath } from '../model/paths';
import { RequestError } from '../model/request-error';
import { valuesMeant } from '../queries/filter-names';
import type { TotalsHistory } from '../queries/history';
import type { Project } from '../queries/projects';
import type { Choice } from '../queries/projects/joining';
import { isWorktree } from '../readers/worktrees';
import { readSettings } from '../settings';
import { changeSetting } from '../settings/change';

async function changeChoices(history: TotalsHistory, change: (choices: Choice[]) => Choice[]): Promise<void> {
  const { store } = history.options;
  await changeSetting(store, 'projects', (choices) => change(choices).filter(({ folders }) => folders.length > 0));
  history.projectChoices = readSettings(store).projects;
}

/** Writes entries where the first that they replace stood, since earlier ones win. Returns their projects' labels. */
async function choose(history: TotalsHistory, ...entries: Choice[]): Promise<{ labels: string[] }> {
  const taken = new Set(entries.flatMap(({ folders }) => folders));
  await changeChoices(history, (choices) => {
    const at = choices.findIndex(({ folders }) => folders.some((id) => taken.has(id)));
    const others = choices.map((choice) => ({ ...choice, folders: choice.folders.filter((id) => !taken.has(id)) }));
    return others.toSpliced(at === -1 ? others.length : at, 0, ...entries);
  });
  return { labels: entries.map(({ folders }) => history.projects.labelOf(folders[0]!)) };
}

/** Worktrees follow their clone, so an entry need not list them. */
function foldersOf({ checkouts, choice }: Project, without: readonly string[] = []): string[] {
  const kept = checkouts.filter(({ id }) => !without.includes(id));
  const clones = kept.filter(({ folder }, i) => i === 0 || !isWorktree(folder));
  return distinct([...clones.map(({ id }) => id), ...(choice?.folders ?? []).filter((id) => !without.includes(id))]);
}

function projectsNamed(history: TotalsHistory, typed: string): Project[] {
  const meant = valuesMeant(history, 'project', typed).flatMap((key) => history.projects.get(key) ?? []);
  if (meant.length === 0) throw new RequestError(`History has no project "${typed}".`);
  return meant;
}

function projectNamed(history: TotalsHistory, typed: string): Project {
  const meant = projectsNamed(history, typed);
  const exact = history.projects.get(typed);
  if (!exact && meant.length > 1)
    throw new RequestError(`"${typed}" names ${listOf(meant.map(({ key }) => key))}. Give one of these.`);
  return exact ?? meant[0]!;
}

/** A name stands for all projects that have it. The result is called as the first one is. */
export async function mergeProjects(history: TotalsHistory, request: { projects: readonly string[] }) {
  const parts = distinct(request.projects.flatMap((typed) => projectsNamed(history, typed)));
  if (parts.length < 2) throw new RequestError('Name two projects or more. These are one already.');
  const isOneName = parts.every(({ name, choice }) => name === parts[0]!.name && choice?.name === undefined);
  const name = isOneName ? undefined : parts[0]!.name;
  return choose(history, { name, folders: parts.flatMap((part) => foldersOf(part)) });
}

/** Takes these checkouts out of their project, and makes them one of their own. */
export async function splitProject(history: TotalsHistory, request: { checkouts: readonly string[] }) {
  const ids = distinct(request.checkouts.map((id) => (isAbsolute(id) ? resolvePath(id) : id)));
  const has = ({ checkouts }: Project, id: string) => checkouts.some((checkout) => checkout.id === id);
  const project = history.projects.all.find((each) => ids.every((id) => has(each, id)));
  if (!project || ids.length === 0)
    throw new RequestError('Name folders of one project, as `turnmeter projects` lists them.');
  if (ids.length === project.checkouts.length)
    throw new RequestError(`Nothing would be left of ${project.label}. Name only the folders that are not part of it.`);
  return choose(history, { name: project.choice?.name, folders: foldersOf(project, ids) }, { folders: ids });
}

/** With no name, it is called after its folder again. */
export async function renameProject(history: TotalsHistory, request: { project: string; name?: string }) {
  const name = request.name?.trim() || undefined;
  const project = projectNamed(history, request.project);
  const refusal = name && nameRefusal(name, project, history.projects.all);
  if (refusal) throw new RequestError(refusal);
  return choose(history, { name, folders: foldersOf(project) });
}

/** Removes the folders that history has forgotten. */
export async function forgetFolders(history: TotalsHistory, isGone: (folder: string) => boolean): Promise<void> {
  if (history.projectChoices.some(({ folders }) => folders.some(isGone)))
    await changeChoices(history, (choices) =>
      choices.map((choice) => ({ ...choice, folders: choice.folders.filter((folder) => !isGone(folder)) })),
    );
}
