// Imported facts have no log and no home folder. One made-up name stands for both.
const PREFIX = 'import:';

/** In place of a home, the key of the name that the user has chosen for themselves. */
export const OWN_NAME = '';

export const importedHome = (person: string): string => PREFIX + person;

export const isImported = (homeOrSource: string): boolean => homeOrSource.startsWith(PREFIX);

/** Whose imports a home holds. Null for a real folder. */
export const importedPerson = (home: string): string | null => (isImported(home) ? home.slice(PREFIX.length) : null);
