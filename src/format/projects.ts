import { isAbsolute } from '../model/paths';

/** An export names a project without saying where it lies. */
export const formatProjectPlace = (folder: string | null): string =>
  folder === null ? 'no project' : isAbsolute(folder) ? folder : `${folder} (imported)`;

export const formatSuggestedMerge = ({ name, projects }: { name: string; projects: readonly string[] }): string =>
  `Merge the ${projects.length} projects named ${name}…`;

/** What a summary's row is called: `shop` for a project, and `main (shop)` for a branch. */
export function formatRowName(row: { key: string; project?: string; projectLabel?: string }, none = '(none)'): string {
  const { key, project, projectLabel } = row;
  return project === undefined ? (projectLabel ?? (key || none)) : `${key} (${projectLabel})`;
}

interface Named {
  readonly name: string;
}

/** Why a project can't take this name, if it can't. It may keep one that it shares already. */
export function nameRefusal(name: string, project: Named, projects: readonly Named[]): string | null {
  const hasIt = (each: Named) => each.name.toLowerCase() === name.trim().toLowerCase();
  const other = hasIt(project) ? undefined : projects.find(hasIt);
  return other
    ? `Another project is called ${other.name}. Choose another name, or merge the two if they are one.`
    : null;
}
