import fs from 'node:fs';
import { distinct, groupBy } from '../../model/collections';
import { isAbsolute } from '../../model/paths';
import { spellingsOf } from '../../readers/repository';
import type { Project } from '.';
import { rowsIn } from '../groups';
import type { TotalsHistory } from '../history';
import { select, type Filter } from '../selection';

export type ProjectList = ReturnType<typeof projects>;
export type ListedProject = ProjectList['projects'][number];

/** Projects that share only a name may well be one repository. Those that the user has told apart are not. */
function namesakesIn(all: readonly Project[]): Project[][] {
  return [...groupBy(all, ({ name }) => name.toLowerCase()).values()].flatMap((namesakes) => {
    const first = namesakes.find(({ choice }) => choice !== null);
    const open = namesakes.filter((project) => project.choice === null || project === first);
    return open.length > 1 ? [open] : [];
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
  const suggestions = namesakesIn(rows.map(({ key }) => history.projects.get(key)!)).map((namesakes) => ({
    name: namesakes[0]!.name,
    projects: namesakes.map(({ key }) => key),
  }));
  return { projects: listed, suggestions };
}

/** Where a project's files can be: in its clones, and in those of these folders that are a clone or worktree of it. */
export function projectRoots(history: TotalsHistory, request: { project: string; folders: readonly string[] }) {
  const project = history.projects.at(request.project);
  const open = request.folders
    .filter((folder) => project && fs.existsSync(`${folder}/.git`) && history.projectOpenIn(folder) === project)
    .flatMap(spellingsOf);
  return distinct([...(project?.folders ?? []).filter(isAbsolute), ...open]);
}
