import { distinct } from '../model/collections';
import { isAbsolute } from '../model/paths';
import { formatProject } from './units';

type InProject = { readonly project: string | null };

/** An export names a project without saying where it lies. */
export const formatProjectPlace = (project: string | null): string =>
  project === null ? 'no project' : isAbsolute(project) ? project : `${project} (imported)`;

/** Names each of these projects by as much of its path's end as tells it from the others. */
export function projectNamer(rows: readonly InProject[]): (row: InProject) => string {
  const projects = distinct(rows.flatMap(({ project }) => project ?? []));
  function nameOf(project: string): string {
    const parts = project.split('/');
    const ends = parts.map((_, i) => parts.slice(-1 - i).join('/'));
    return ends.find((end) => !projects.some((other) => other !== project && other.endsWith(`/${end}`))) || project;
  }
  const names = new Map(projects.map((project) => [project, nameOf(project)]));
  return ({ project }) => (project && names.get(project)) || formatProject(project);
}
