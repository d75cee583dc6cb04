// What lies in the store's folder, and which of it is ours. Users keep files of their own there too.
import fs from 'node:fs';
import path from 'node:path';

export const MANIFEST_FILE = 'manifest.json';
export const PACKS_FOLDER = 'packs';
/** Holds a second copy of every pack of facts. */
export const BACKUP_FOLDER = 'backup';
export const DAMAGED_FOLDER = 'damaged';
export const LOCK_FOLDER = 'lock';
/** A writer keeps its lock fresh, so an older one was left by a process that died. */
export const LOCK_STALE_MS = 4000;

const PACK = String.raw`[0-9a-z]{8}-[0-9a-z]{1,8}`;
export const FACT_PACK = new RegExp(String.raw`^${PACK}\.facts$`);
export const ROLLUP_PACK = new RegExp(String.raw`^${PACK}\.rollups$`);
/** A file gets its real name once it is whole. Until then the time and a process id follow that name. */
export const TEMPORARY = new RegExp(String.raw`^(manifest\.json|${PACK}\.facts)\.\d{14,}$`);
/** A sync tool's second copy of a pack, such as `….facts (conflict)` or `… 2.facts`. */
const DUPLICATE = new RegExp(String.raw`^${PACK}(\W.*\.facts$|\.facts[^.])`);
/** A copy in the folder of damaged files. */
export const SET_ASIDE = new RegExp(
  String.raw`^\d{13}-(manifest\.json|prompts\.sqlite|(packs|backup)-${PACK}\.facts)$`,
);

/** What Turnmeter keeps beside history, and may write before there is any. */
const SIDE_FILE =
  /^(turnmeter|((catalog|limits|fixes|folders|savings)\.json|prompts\.sqlite)(\.\d+)?$|(notices|sharing|damaged|reading|(.+\.)?lock)$)/;
/** What systems and sync tools put into any folder. */
const CLUTTER = /^(\..*|desktop\.ini|thumbs\.db|lost\+found|icon\r)$/i;

export const temporaryName = (name: string): string => `${name}.${Date.now()}${process.pid}`;

export const isAbsent = (error: unknown): boolean =>
  ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');

/** Null if the file or folder is not there. */
function unlessAbsent<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (isAbsent(error)) return null;
    throw error;
  }
}

export const namesIn = (folder: string, pattern = /./): string[] =>
  (unlessAbsent(() => fs.readdirSync(folder)) ?? []).filter((name) => pattern.test(name));

/** Where a pack of facts lies, and then its backup. */
export const PACK_FOLDERS = [PACKS_FOLDER, BACKUP_FOLDER];

/** Both places of a pack of facts, from the store's folder. */
export const copyPathsOf = (name: string): string[] => PACK_FOLDERS.map((within) => path.join(within, name));

/** The packs of facts that have a copy in either place, oldest first. */
export const factPacksIn = (folder: string): string[] =>
  [...new Set(PACK_FOLDERS.flatMap((within) => namesIn(path.join(folder, within), FACT_PACK)))].sort();

/** Copies of packs that other programs made. They are neither read nor removed. */
export const duplicatesIn = (folder: string): string[] =>
  PACK_FOLDERS.flatMap((within) =>
    namesIn(path.join(folder, within), DUPLICATE).map((name) => path.join(folder, within, name)),
  );

/** Differs whenever one of a pack's copies does. */
export const copiesStamp = (folder: string, name: string): string =>
  copyPathsOf(name)
    .map((file) => fs.statSync(path.join(folder, file), { throwIfNoEntry: false }))
    .map((stats) => (stats ? `${stats.size}@${stats.mtimeMs}` : 'none'))
    .join(' ');

export function isBeingWritten(folder: string): boolean {
  try {
    return Math.abs(Date.now() - fs.statSync(path.join(folder, LOCK_FOLDER)).mtimeMs) < LOCK_STALE_MS;
  } catch (error) {
    // Windows refuses a look at a lock that is just being removed.
    return !isAbsent(error);
  }
}

export const readManifestText = (folder: string): string | null =>
  unlessAbsent(() => fs.readFileSync(path.join(folder, MANIFEST_FILE), 'utf8'));

function foreignFilesIn(folder: string): string[] {
  const isOurs = (name: string) => [CLUTTER, TEMPORARY, ROLLUP_PACK].some((pattern) => pattern.test(name));
  return namesIn(folder).flatMap((name) => {
    if (isOurs(name) || SIDE_FILE.test(name)) return [];
    if (name === MANIFEST_FILE) return readManifestText(folder) === '' ? [] : name;
    if (!PACK_FOLDERS.includes(name)) return name;
    return namesIn(path.join(folder, name)).flatMap((inner) => (isOurs(inner) ? [] : path.join(name, inner)));
  });
}

/** Throws if the folder is no store and holds other things, among which history has no business. */
export function checkStoreFolder(folder: string): void {
  if (/^\{"format":\d+,"checksum":/.test(readManifestText(folder) ?? '') || factPacksIn(folder).length > 0) return;
  const [foreign] = foreignFilesIn(folder);
  // Another process may have begun a store here since the first look.
  if (foreign === undefined || factPacksIn(folder).length > 0) return;
  throw new Error(
    `${folder} is not a Turnmeter store, and holds other things, such as ${foreign}. Choose a new or empty folder for history.`,
  );
}
