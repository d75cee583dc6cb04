// An editor from Snap or Flatpak may have a store of its own, from before it shared the terminal's.
import fs from 'node:fs';
import path from 'node:path';
import { checked, SETTINGS_FILE, settingsText, type SettingName } from '../settings';
import { changeSetting } from '../settings/change';
import { dataFolder, sandboxedDataFolders } from '../settings/data-folder';
import { changeList, readList } from '../settings/side-files';
import { factPacksIn, namesIn } from '../store/folder';
import type { EngineOptions } from './options';

const LISTS = /^(fixes|savings)\.json$/;
const WHOLE_FILES = /^(turnmeter\.json|catalog\.json|prompts\.sqlite)$/;

/** Lists add up, and so do the entries of a table such as `budgets`. Where both have a value, ours stands. */
function united(ours: unknown, theirs: unknown): unknown {
  if (Array.isArray(ours) && Array.isArray(theirs)) {
    const entries: unknown[] = ours.concat(theirs);
    return [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
  }
  return typeof ours === 'object' && typeof theirs === 'object' ? { ...theirs, ...ours } : (ours ?? theirs);
}

/** The old file is kept under another name, for what could not be united, such as a second plan for one agent. */
async function uniteSettings(from: string, into: string): Promise<void> {
  const ours = checked(settingsText(into)).valid;
  const theirs = checked(settingsText(from)).valid;
  for (const name of Object.keys(theirs) as SettingName[])
    await changeSetting(into, name, () => united(ours[name], theirs[name]) as never).catch(() => {});
  fs.renameSync(path.join(from, SETTINGS_FILE), path.join(from, `${SETTINGS_FILE}.old`));
}

async function takeIn(from: string, into: string): Promise<void> {
  const { whileLocked, writePrivately } = await import('../io/private-files');
  const { moveHistory } = await import('../store/moving');
  await whileLocked(into, 'moving', async () => {
    await moveHistory(from, into);
    for (const name of namesIn(from, WHOLE_FILES).filter((file) => !fs.existsSync(path.join(into, file)))) {
      writePrivately(path.join(into, name), fs.readFileSync(path.join(from, name)));
      fs.rmSync(path.join(from, name));
    }
    for (const name of namesIn(from, LISTS)) {
      const listIn = (folder: string) => readList(folder, name, () => true);
      await changeList(into, name, () => united(listIn(into), listIn(from)) as unknown[]);
      fs.rmSync(path.join(from, name));
    }
    if (fs.existsSync(path.join(from, SETTINGS_FILE))) await uniteSettings(from, into);
  });
}

const isInUse = (folder: string) => factPacksIn(folder).length > 0 || fs.existsSync(path.join(folder, SETTINGS_FILE));

/** Some users have linked the two folders themselves. */
const isSameFolder = (a: string, b: string) => fs.existsSync(b) && fs.realpathSync(a) === fs.realpathSync(b);

/** Moves such stores into the user's own. Returns why any had to stay. It is tried again at the next start. */
export async function takeInSandboxedStores({ store }: EngineOptions): Promise<string[]> {
  if (store !== dataFolder()) return [];
  const problems: string[] = [];
  for (const from of sandboxedDataFolders().filter((folder) => fs.existsSync(folder))) {
    try {
      if (isInUse(from) && !isSameFolder(from, store)) await takeIn(from, store);
    } catch (error) {
      problems.push(`The history in ${from} could not be moved to ${store}. ${(error as Error).message}`);
    }
  }
  return problems;
}
