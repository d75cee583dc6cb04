// A variable such as CLAUDE_CONFIG_DIR is often set only in a terminal. It is noted beside history, for the editor's sake.
import fs from 'node:fs';
import path from 'node:path';
import { READERS } from '../readers';
import type { Override } from '../readers/reader';
import { overrides } from '../readers/shared/places';
import { changeList, OVERRIDES_FILE, readList } from '../settings/side-files';
import type { EngineOptions } from './options';

const isThere = ({ folder }: Partial<Override>) =>
  typeof folder === 'string' && path.isAbsolute(folder) && fs.existsSync(folder);

export const seenOverridesIn = (store: string | null): Override[] =>
  readList<Override>(store, OVERRIDES_FILE, (entry) => typeof entry?.variable === 'string' && isThere(entry));

/** Notes this process's overrides, if any is new. */
export async function noteOverrides({ ownHome, store }: EngineOptions): Promise<void> {
  if (!ownHome) return;
  const variables = new Set(READERS.flatMap(({ folderVariables }) => folderVariables ?? []));
  const own = [...variables]
    .flatMap((variable) => overrides({ env: process.env }, variable).map((folder) => ({ variable, folder })))
    .filter(isThere);
  const missingFrom = (seen: readonly Override[]) =>
    own.filter(({ variable, folder }) => !seen.some((other) => other.variable === variable && other.folder === folder));
  if (missingFrom(seenOverridesIn(store)).length === 0) return;
  await changeList(store, OVERRIDES_FILE, () => {
    const seen = seenOverridesIn(store);
    return [...seen, ...missingFrom(seen)];
  });
}
