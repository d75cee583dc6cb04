import fs from 'node:fs';
import path from 'node:path';
import { entryOf } from '../model/collections';
import type { SessionKey } from '../model/session';
import {
  checkpointsIn,
  chunksIn,
  factPack,
  forgottenIn,
  stampsIn,
  type Checkpoint,
  type NewChunk,
  type StoredChunk,
} from './fact-packs';
import {
  BACKUP_FOLDER,
  DAMAGED_FOLDER,
  EMPTY_MANIFEST,
  MANIFEST_FILE,
  PACKS_FOLDER,
  parseManifest,
  readManifestText,
  recoveredManifest,
  type Manifest,
  type PackEntry,
} from './manifest';
import { hiddenPath, scrubbed, withoutForgotten } from './forgetting';
import { Pack } from './pack';
import { mergedRollups } from './rollup-packs';

const MOST_ROLLUP_VERSIONS = 3;

const entriesOf = (packs: readonly Pack[]) => packs.map(({ name, size }): PackEntry => [name, size]);

/** History as this process sees it: what the manifest named, and what has been added since and may not be saved yet. */
export class Store {
  /** Why history isn't being saved, if it isn't. */
  saveProblem: string | null = null;
  private manifest = EMPTY_MANIFEST;
  /** The manifest's text on disk that all this builds on. */
  private base: string | null = null;
  private facts: readonly Pack[] = [];
  private rollups: readonly Pack[] = [];
  private through = 0;
  private damaged: string[] = [];
  private erases = false;
  private isChanged = false;
  private isOpen = false;
  private isNewer = false;
  private readonly derived = new Map<string, unknown>();

  /** Without a folder nothing is saved. `version` names the rules and prices whose rollups are wanted. */
  constructor(
    readonly folder: string | null,
    private version: string,
  ) {}

  /** A source's stamp as it is stored. None matches any more once facts have been lost. */
  stampFor(stamp: string): string {
    return `${this.manifest.epoch} ${stamp}`;
  }

  get people(): Manifest['people'] {
    return this.manifest.people;
  }

  get bytes(): number {
    return [...this.facts, ...this.rollups].reduce((sum, { size }) => sum + size, 0);
  }

  /** What a user should know: that history isn't being saved, or that files were damaged. */
  problems(): string[] {
    const folder = this.folder === null ? null : path.join(this.folder, DAMAGED_FOLDER);
    const damaged = folder !== null && fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    return [
      ...(this.saveProblem === null ? [] : [this.saveProblem]),
      ...damaged.map(
        (name) =>
          `A damaged file was set aside as ${path.join(folder!, name)}. What it held was restored as far as possible.`,
      ),
    ];
  }

  /** Takes over what other processes have committed, in place of whatever is unsaved. Returns whether anything changed. */
  sync(version = this.version): boolean {
    const text = this.folder === null ? null : readManifestText(this.folder);
    const isSame = text === this.base && (this.isOpen || this.folder === null);
    if (isSame && version === this.version) return false;
    if (!isSame) this.adopt(text);
    this.isOpen = true;
    this.version = version;
    const rollups = this.manifest.rollups[version];
    this.rollups = this.open(rollups?.packs ?? []);
    this.through = rollups?.through ?? 0;
    this.derived.clear();
    return true;
  }

  checkpoints = (): ReadonlyMap<string, Checkpoint> => this.derive('checkpoints', () => checkpointsIn(this.facts));

  chunks = (): ReadonlyMap<SessionKey, readonly StoredChunk[]> => this.derive('chunks', () => chunksIn(this.facts));

  get rollupPacks(): readonly Pack[] {
    return this.rollups;
  }

  get hasStaleRollups(): boolean {
    return this.through !== this.manifest.commit;
  }

  /** Sessions with facts that are newer than their rollups. */
  staleSessions(): SessionKey[] {
    return [...this.chunks()]
      .filter(([, chunks]) => chunks.some(({ commit }) => commit > this.through))
      .map(([key]) => key);
  }

  /** Whether a source is as it was when this reader, or a later version of it, last read it. */
  hasRead(path: string, stamp: string, readerVersion: number): boolean {
    const stamps = this.stamps();
    const last = stamps.get(path) ?? (this.forgotten().size > 0 ? stamps.get(hiddenPath(path)) : undefined);
    return last?.[1] === this.stampFor(stamp) && last[2] >= readerVersion;
  }

  addFacts(allCheckpoints: readonly Checkpoint[], allChunks: readonly NewChunk[]): void {
    const commit = this.manifest.commit + 1;
    const forgotten = this.forgotten();
    const all = { checkpoints: allCheckpoints, chunks: allChunks.map((chunk) => ({ ...chunk, commit })) };
    const { checkpoints, chunks } =
      forgotten.size === 0 ? all : withoutForgotten(all.checkpoints, all.chunks, forgotten, this.stamps());
    this.facts = [...this.facts, factPack(checkpoints, chunks)];
    this.change({ commit });
  }

  /** Rewrites all of history without what has these tombstones. Returns how to undo that, while it is unsaved. */
  forget(tombstones: Iterable<number>): () => void {
    const { facts, rollups, through, manifest, erases } = this;
    this.facts = scrubbed(this.facts, new Set([...this.forgotten(), ...tombstones]));
    this.erases = true;
    this.change({ commit: this.manifest.commit + 1 });
    this.dropRollups();
    return () => {
      Object.assign(this, { facts, rollups, through, manifest, erases });
      this.derived.clear();
    };
  }

  /** Throws a `PackError` if any of history is damaged. */
  verify(): void {
    for (const pack of this.facts) pack.verify();
  }

  /** The packs must cover all stale sessions. */
  addRollups(packs: readonly Pack[]): void {
    this.rollups = [...this.rollups, ...packs];
    this.through = this.manifest.commit;
    this.isChanged = true;
  }

  namePerson(home: string, person: string): void {
    if (this.people[home] !== person) this.change({ people: { ...this.people, [home]: person } });
  }

  /** Replaces a pack that can't be read by its backup. Without one, what it held comes back from the logs. */
  repair(file: string): void {
    const pack = this.facts.find(({ name }) => name === file);
    if (!pack) return this.dropRollups();
    const restored = pack.restoredFrom(path.join(this.folder!, BACKUP_FOLDER));
    this.facts = this.facts.flatMap((other) => (other === pack ? (restored ?? []) : other));
    this.damaged.push(path.join(PACKS_FOLDER, file), ...(restored ? [] : [path.join(BACKUP_FOLDER, file)]));
    this.change(restored ? {} : { epoch: this.manifest.epoch + 1, commit: this.manifest.commit + 1 });
    if (!restored) this.dropRollups();
  }

  /** Returns false if another process committed first. A failure to write leaves all in memory, and sets `saveProblem`. */
  async save(): Promise<boolean> {
    if (!this.isChanged) return true;
    const { withNewestMerged, mergedFacts, MOST_MERGED_BYTES } = await import('./merging');
    const facts = withNewestMerged(this.facts, mergedFacts, MOST_MERGED_BYTES.facts);
    if (facts !== this.facts) this.derived.delete('chunks');
    this.facts = facts;
    this.rollups = withNewestMerged(this.rollups, mergedRollups, MOST_MERGED_BYTES.rollups);
    if (this.folder === null || this.isNewer) {
      this.isChanged = false;
      return true;
    }
    const { commit } = await import('./commit');
    const manifest = this.toManifest();
    try {
      const packs = [...this.facts, ...this.rollups].filter(({ unsaved }) => unsaved);
      const text = await commit(this.folder, {
        base: this.base,
        manifest,
        packs,
        damaged: this.damaged,
        erases: this.erases,
      });
      if (text === null) return false;
      this.base = text;
      this.manifest = manifest;
      this.damaged = [];
      this.erases = false;
      this.saveProblem = null;
    } catch (error) {
      this.saveProblem = `History can't be saved in ${this.folder}: ${(error as Error).message}`;
    }
    this.isChanged = false;
    return true;
  }

  private adopt(text: string | null): void {
    const parsed = text === null ? 'damaged' : parseManifest(text);
    this.base = text;
    this.erases = false;
    this.isNewer = parsed === 'newer';
    this.saveProblem = this.isNewer
      ? `History in ${this.folder} is from a newer Turnmeter. It is left untouched, and only what is in the logs shows.`
      : null;
    this.damaged = parsed === 'damaged' ? [MANIFEST_FILE] : [];
    this.manifest =
      parsed === 'newer' ? EMPTY_MANIFEST : parsed === 'damaged' ? recoveredManifest(this.folder!) : parsed;
    this.facts = this.open(this.manifest.facts);
    this.isChanged = parsed === 'damaged' && (text !== null || this.facts.length > 0);
  }

  private open(entries: readonly PackEntry[]): Pack[] {
    const known = new Map([...this.facts, ...this.rollups].map((pack) => [pack.name, pack]));
    return entries.map(
      ([name, size]) => known.get(name) ?? new Pack(name, size, { folder: path.join(this.folder!, PACKS_FOLDER) }),
    );
  }

  private toManifest(): Manifest {
    const others = Object.entries(this.manifest.rollups).filter(([version]) => version !== this.version);
    const own = [this.version, { through: this.through, packs: entriesOf(this.rollups) }] as const;
    return {
      ...this.manifest,
      facts: entriesOf(this.facts),
      rollups: Object.fromEntries([...others, own].slice(-MOST_ROLLUP_VERSIONS)),
    };
  }

  private stamps() {
    return this.derive('stamps', () => stampsIn(this.facts));
  }

  private forgotten() {
    return this.derive('forgotten', () => forgottenIn(this.facts));
  }

  private dropRollups(): void {
    this.rollups = [];
    this.through = 0;
    this.change({ rollups: {} });
  }

  private change(changes: Partial<Manifest>): void {
    this.manifest = { ...this.manifest, ...changes };
    this.isChanged = true;
    this.derived.clear();
  }

  private derive<T>(name: string, make: () => T): T {
    return entryOf(this.derived, name, make) as T;
  }
}
