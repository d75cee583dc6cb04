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
