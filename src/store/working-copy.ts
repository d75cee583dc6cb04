import path from 'node:path';
import {
  checkStoreFolder,
  copiesStamp,
  factPacksIn,
  isBeingWritten,
  MANIFEST_FILE,
  PACKS_FOLDER,
  readManifestText,
} from './folder';
import { EMPTY_MANIFEST, FORMAT, parseManifest, withPacksAs, type Manifest } from './manifest';
import { Pack } from './pack';
import { reconciled } from './reconcile';
import type { State } from './repacking';

const NOTHING_PENDING = { replaced: [], shortLived: [], damaged: [], erasesDamaged: false };
const EMPTY: State = { ...EMPTY_MANIFEST, ...NOTHING_PENDING };

/** History in memory, and how it stands to the folder: what it was taken from, and what has not been saved. */
export class WorkingCopy {
  /** Why history isn't being saved, if it isn't. */
  saveProblem: string | null = null;
  /** Every change makes a new state, so going back to an earlier one undoes it. */
  state = EMPTY;
  /** The state that needs no saving. */
  private saved = EMPTY;
  /** The manifest's text on disk that the state builds on. Undefined until the folder has been looked at. */
  private base: string | null | undefined;
  /** The packs on disk that the manifest doesn't name, as they were when last taken in. */
  private strays = '';
  private isNewer = false;

  /** Without a folder nothing is saved. */
  constructor(private readonly folder: string | null) {}

  /** Returns false if another process committed first. */
  async commit(): Promise<boolean> {
    if (this.isNewer) throw new Error(this.saveProblem!);
    if (this.state === this.saved) return true;
    const { withMergedPacks } = await import('./merging');
    const state = withMergedPacks(this.state);
    this.state = state;
    if (this.folder !== null) {
      const { commit } = await import('./commit');
      const text = await commit(this.folder, this.base ?? null, state).catch((cause: Error) => {
        throw new Error(`History can't be saved in ${this.folder}: ${cause.message}`, { cause });
      });
      if (text === null) return false;
      this.base = text;
    }
    this.state = { ...state, ...NOTHING_PENDING };
    this.saved = this.state;
    this.saveProblem = null;
    return true;
  }

  /** Takes in what the folder holds. It trusts the manifest as long as it agrees with the folder, and no pack `isSuspect`. */
  look(isSuspect: boolean): void {
    const { folder } = this;
    if (folder === null) return;
    const text = readManifestText(folder);
    const parsed = text === this.base ? undefined : parseManifest(text ?? '');
    if (parsed === null) checkStoreFolder(folder);
    if (parsed !== undefined) this.open(folder, text, parsed?.manifest ?? EMPTY_MANIFEST);
    if (parsed && parsed.format > FORMAT) this.leaveUntouched();
    if (this.isNewer) return;

    const strays = this.straysIn(folder);
    const isLost = parsed === null && (text !== null || strays !== '');
    const format1 = parsed?.format === 1 ? parsed.manifest : null;
    // A writer's packs are strays until it has committed them.
    const hasNewStrays = strays !== '' && strays !== this.strays && !isBeingWritten(folder);
    if (!isSuspect && !isLost && !format1 && !hasNewStrays) return;
    if (parsed === null && text === null && isBeingWritten(folder)) return;

    const lost = { epoch: Date.now(), damaged: [MANIFEST_FILE] };
    const state = reconciled(folder, isLost ? { ...this.state, ...lost } : this.state, format1);
    if (state === null) return this.leaveUntouched();
    this.state = state;
    this.strays = this.straysIn(folder);
    // Packs that seemed to be missing were merged meanwhile.
    if (readManifestText(folder) !== text) this.look(false);
  }

  private straysIn(folder: string): string {
    const { facts, lacking } = this.state;
    return factPacksIn(folder)
      .filter((name) => !facts.some((pack) => pack.name === name))
      .map((name) => ({ name, stamp: copiesStamp(folder, name) }))
      .filter(({ name, stamp }) => !lacking.some((lack) => lack.name === name && lack.stamp === stamp))
      .map(({ name, stamp }) => `${name} ${stamp}`)
      .join();
  }

  private open(folder: string, text: string | null, manifest: Manifest): void {
    const { facts, rollups } = this.state;
    // What has been read of a pack stays good.
    const known = new Map(
      [...facts, ...Object.values(rollups).flatMap(({ packs }) => packs)].map((pack) => [pack.name, pack]),
    );
    const place = { folder: path.join(folder, PACKS_FOLDER) };
    const opened = withPacksAs(manifest, ([name, size]) => {
      const pack = known.get(name);
      return pack && !pack.unsaved ? pack : new Pack(name, size, place);
    });
    this.state = { ...EMPTY, ...opened };
    this.saved = this.state;
    this.base = text;
    this.strays = '';
    this.isNewer = false;
    this.saveProblem = null;
  }

  private leaveUntouched(): void {
    this.state = EMPTY;
    this.isNewer = true;
    this.saveProblem = `History in ${this.folder} is from a newer Turnmeter. It is left untouched, and only what is in the logs shows.`;
  }
}
