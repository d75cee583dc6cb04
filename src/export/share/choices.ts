// What the user has agreed to share, and where. It is no setting, since only a preview may lead to it.
import path from 'node:path';
import { changeList, readList } from '../../settings/side-files';
import { isPersonName } from '../person';

/** In the store. */
export const SHARING_FOLDER = 'sharing';
const CHOICES_FILE = 'choices.json';

export interface Choices {
  /** An absolute path. */
  readonly folder: string;
  readonly person: string;
  /** The keys of the only projects to share. Null for all. */
  readonly projects: readonly string[] | null;
  /** Keeps titles and whole paths, for as long as the folder holds nobody else's files. */
  readonly details: boolean;
  readonly reads: boolean;
}

export interface SavedChoices extends Choices {
  /** The folder's `identityOf` at the time. */
  readonly identity: string;
  /** Sharing was turned off, and the sessions have yet to leave the folder. */
  readonly isLeaving: boolean;
}

const isChoices = (choices: Partial<SavedChoices> | null) =>
  typeof choices?.folder === 'string' &&
  isPersonName(choices.person) &&
  (choices.projects === null || Array.isArray(choices.projects)) &&
  [choices.details, choices.reads, choices.isLeaving].every((flag) => typeof flag === 'boolean');

/** Null if sharing is off. A damaged file shares nothing. */
export const choicesIn = (store: string | null): SavedChoices | null =>
  readList<SavedChoices>(store && path.join(store, SHARING_FOLDER), CHOICES_FILE, isChoices)[0] ?? null;

export const saveChoices = (store: string, choices: SavedChoices | null): Promise<void> =>
  changeList(path.join(store, SHARING_FOLDER), CHOICES_FILE, () => (choices ? [choices] : []));

/** A project that has left history leaves the list of shared ones too. An empty list shares nothing. */
export async function forgetSharedProjects(store: string | null, isGone: (project: string) => boolean): Promise<void> {
  const choices = choicesIn(store);
  if (choices?.projects?.some(isGone))
    await saveChoices(store!, { ...choices, projects: choices.projects.filter((project) => !isGone(project)) });
}
