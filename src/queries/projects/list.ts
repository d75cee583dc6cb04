import fs from 'node:fs';
import { distinct, groupBy } from '../../model/collections';
import { isAbsolute } from '../../model/paths';
import { repositoryOf, spellingsOf } from '../../readers/repository';
import { rowsIn } from '../groups';
import type { TotalsHistory } from '../history';
import { select, type Filter } from '../selection';

export type ProjectList = ReturnType<typeof projects>;
export type ListedProject = ProjectList['projects'][number];

/** Those of these projects that share only a name may well be one repository, unless the user has told them apart. */
export function suggestedMerges(history: TotalsHistory, rows: readonly { key: string }[]) {
  const all = rows.flatMap(({ key }) => history.projects.get(key) ?? []);
  return [...groupBy(all, ({ name }) => name.toLowerCase()).values()].flatMap((namesakes) => {
    const first = namesakes.find(({ choice }) => choice !== null);
    const open = namesakes.filter((project) => project.choice === null || project === first);
    return open.length > 1 ? { name: open[0]!.name, projects: open.map(({ key }) => key) } : [];
  });
}

/** The projects with their checkouts, most expensive first, and the merges that are worth a look. */
export function projects(history: TotalsHistory, { filter }: { filter?: Filter }) {
  const rows = rowsIn(history, select(history, filter), 'project').filter(({ key }) => key !== '');
  const listed = rows.map(({ projectLabel, ...row }) => {
    const { name, remote, checkouts } = history.projects.get(row.key)!;
    return {
      ...row,
      name,
      label: projectLabel!,
      address: remote?.address ?? null,
      checkouts: checkouts.map(({ id, sessions }) => ({ id, sessions: sessions.length })),
    };
  });
  return { projects: listed, suggestions: suggestedMerges(history, rows) };
}

/** Where a project's files can be: in its clones, and in those of these folders that are a clone or worktree of it. */
export function projectRoots(history: TotalsHistory, request: { project: string; folders: readonly string[] }) {
  const project = history.projects.at(request.project);
  const belongs = (folder: string) =>
    project ? history.projectOpenIn(folder) === project : repositoryOf(folder) === request.project;
  const open = request.folders
    .filter((folder) => fs.existsSync(`${folder}/.git`) && belongs(folder))
    .flatMap(spellingsOf);
  return distinct([...(project?.folders ?? []).filter(isAbsolute), ...open]);
}
