// Unites two stores. History is the union of all packs, so it takes only their files to change places.
import fs from 'node:fs';
import path from 'node:path';
import { copyPacks } from './commit';
import { copyPathsOf, factPacksIn, MANIFEST_FILE, namesIn, PACKS_FOLDER, ROLLUP_PACK } from './folder';
import { WorkingCopy } from './working-copy';

/** Takes in what the folder holds, in today's format. Throws if it is no store, a newer one, or can't be written. */
async function settle(folder: string): Promise<void> {
  const copy = new WorkingCopy(folder);
  copy.look(true);
  if (!(await copy.commit())) await settle(folder);
}

/** Nothing leaves `from` before `into` has saved it. Nor does it stay there, out of the reach of forgetting. */
export async function moveHistory(from: string, into: string): Promise<void> {
  if (factPacksIn(from).length === 0) return;
  // The packs of an old format make full sense only beside their own manifest.
  await settle(from);
  await settle(into);
  const facts = factPacksIn(from).flatMap(copyPathsOf);
  await copyPacks(from, into, facts);
  await settle(into);
  const rollups = namesIn(path.join(from, PACKS_FOLDER), ROLLUP_PACK).map((name) => path.join(PACKS_FOLDER, name));
  for (const file of [MANIFEST_FILE, ...rollups, ...facts]) fs.rmSync(path.join(from, file), { force: true });
}
