import path from 'node:path';
import { DAY_MS } from '../model/calendar';
import { distinct, groupBy } from '../model/collections';
import type { Forgetting } from '../model/forgotten';
import { lazy, oncePer } from '../model/memo';
import type { SessionKey } from '../model/session';
import {
  checkpointIn,
  chunksOf,
  NO_CONTENT,
  stampsIn,
  stampsOf,
  standingIn,
  type Checkpoint,
  type Content,
  type NewChunk,
  type StoredChunk,
} from './fact-packs';
import {
  checkStoreFolder,
  copiesStamp,
  DAMAGED_FOLDER,
  duplicatesIn,
  namesIn,
  PACK_FOLDERS,
  PACKS_FOLDER,
  ROLLUP_PACK,
  SET_ASIDE,
} from './folder';
import { hidden, hiddenPath, importTombstone, isHiddenPath, type Forgotten } from './forgetting';
import type { Lack, Manifest } from './manifest';
import { PackError, timeAfter, type Pack } from './pack';
import { copiesOf } from './reconcile';
import { afterForgetting, forgottenIn, scrubbed, withPack, type State } from './repacking';
import { WorkingCopy } from './working-copy';

const MOST_ROLLUP_VERSIONS = 3;
const MOST_CONFLICTS = 20;
/** A pack that has not come by then is lost, and only `doctor` still tells of it. */
const WARNS_OF_LACK_MS = 7 * DAY_MS;

const NO_PACKS: readonly Pack[] = [];

const failuresOf = oncePer((pack: Pack) => stampsOf(pack).filter(([, , , , failure]) => failure));
const hasHidden = oncePer((pack: Pack) => stampsOf(pack).some(([path]) => isHiddenPath(path)));
const hasHiddenOnce = oncePer((packs: readonly Pack[]) => packs.some(hasHidden));
const forgottenOnce = oncePer(forgottenIn);

/** History as this process sees it: what the folder holds, and what has been added since and may not be saved yet. */
export class Store {
  private readonly copy: WorkingCopy;
  private readonly repairsTried = new Set<string>();

  /** Without a folder nothing is saved. `version` names the rules and prices whose rollups are wanted. */
  constructor(
    readonly folder: string | null,
    private version: string,
  ) {
    this.copy = new WorkingCopy(folder);
  }

  /** Why history isn't being saved, if it isn't. */
  get saveProblem(): string | null {
    return this.copy.saveProblem;
  }

  /** A source's stamp as it is stored. None matches any more once facts have been lost. */
  stampFor(stamp: string): string {
    return `${this.state.epoch} ${stamp}`;
  }

  get people(): Manifest['people'] {
    return this.state.people;
  }

  get bytes(): number {
    return [...this.state.facts, ...this.rollupPacks].reduce((sum, { size }) => sum + size, 0);
  }

  /** Whether no part of history is missing or damaged. */
  get isComplete(): boolean {
    return this.state.lacking.length === 0;
  }

  get hasUnsavedFacts(): boolean {
    return this.state.facts.some(({ unsaved }) => unsaved);
  }

  get hasLeftovers(): boolean {
    return this.state.hasLeftovers;
  }

  get rollupPacks(): readonly Pack[] {
    return this.state.rollups[this.version]?.packs ?? NO_PACKS;
  }

  get hasStaleRollups(): boolean {
    return this.unanalysedPacks().length > 0;
  }

  checkpointOf = (path: string): Checkpoint | undefined => checkpointIn(this.state.facts, path);

  checkpointsUnder = (prefix: string): Checkpoint[] =>
    [...stampsIn(this.state.facts).keys()]
      .filter((path) => path.startsWith(prefix))
      .map((path) => this.checkpointOf(path)!);

  chunks = (): ReadonlyMap<SessionKey, readonly StoredChunk[]> => standingIn(this.state.facts);

  /** The sources that can't be read until they change, with the reason. */
  failures(): ReadonlyMap<string, string> {
    const { facts } = this.state;
    const latest = facts.flatMap(failuresOf).filter((stamp) => stampsIn(facts).get(stamp[0]) === stamp);
    return new Map(latest.map(([path, , , , failure]) => [path, failure!]));
  }

  forgotten = (): Forgotten => forgottenOnce(this.state.facts);

  /** Sessions with facts that are newer than their rollups. */
  staleSessions(): SessionKey[] {
    return distinct(this.unanalysedPacks().flatMap((pack) => chunksOf(pack).map(({ session }) => session)));
  }

  /** Whether a source is as it was when this reader, or a later version of it, last read it. */
  hasRead(path: string, stamp: string, readerVersion: number): boolean {
    const stamps = stampsIn(this.state.facts);
    const isCurrent = (name: string) => {
      const last = stamps.get(name);
      return last?.[1] === this.stampFor(stamp) && last[2] >= readerVersion;
    };
    return isCurrent(path) || (hasHiddenOnce(this.state.facts) && isCurrent(hiddenPath(path)));
  }

  /** What puts history at risk now. Users hear of it without asking. */
  warnings(): string[] {
    const recent = this.state.lacking.filter(({ since }) => Date.now() - since < WARNS_OF_LACK_MS);
    return [this.saveProblem ?? [], recent.slice(0, 1).map((lack) => this.describe(lack))].flat();
  }

  /** All that is or was wrong with the store. */
  problems(): string[] {
    const folder = this.folder === null ? null : path.join(this.folder, DAMAGED_FOLDER);
    const setAside = (folder === null ? [] : namesIn(folder, SET_ASIDE)).map(
      (name) =>
        `A damaged file was set aside as ${path.join(folder!, name)}. What it held was restored as far as possible.`,
    );
    const duplicates = (this.folder === null ? [] : duplicatesIn(this.folder)).map(
      (file) =>
        `Another program made the copy ${file}. Turnmeter doesn't use it, and forgetting doesn't reach it. You can delete it.`,
    );
    return [this.saveProblem ?? [], this.state.lacking.map((lack) => this.describe(lack)), setAside, duplicates].flat();
  }

  /** Throws if the folder is no store, and holds other things. */
  checkFolder(): void {
    if (this.folder !== null) checkStoreFolder(this.folder);
  }

  /** Takes over what others have put into the folder. Another's commit replaces what is unsaved. Returns whether anything changed. */
  sync(version = this.version): boolean {
    const before = { state: this.state, version: this.version };
    this.version = version;
    this.copy.look(false);
    return this.state !== before.state || version !== before.version;
  }

  /** A whole chunk must hold all that the standing chunks of its session and source do, by readers up to its own. */
  addFacts(checkpoints: readonly Checkpoint[], chunks: readonly NewChunk[]): void {
    const written = timeAfter(this.state.facts);
    const standing = this.chunks();
    // Those that no longer stand too, as they still lie in their packs.
    const stored = lazy(() => groupBy(this.state.facts.flatMap(chunksOf), ({ session }) => session));
    const replacedBy = ({ session, source, readerVersion }: NewChunk) =>
      (standing.has(session) ? stored().get(session)! : [])
        .filter((old) => old.source === source && old.readerVersion <= readerVersion)
        .map(({ extent }) => extent[2]);
    const dated = chunks.map((chunk) =>
      Object.assign({}, chunk, { written, replaces: chunk.isWhole ? replacedBy(chunk) : [] }),
    );
    const kept = this.forgotten().scrub(dated, (session) => standing.has(session));

    const emptied = new Set(chunks.map(({ source }) => source));
    for (const { source } of kept) emptied.delete(source);
    if (emptied.size > 0) for (const own of standing.values()) for (const { source } of own) emptied.delete(source);
    const shown = checkpoints.map((one) => Object.assign({}, emptied.has(one.path) ? hidden(one) : one, { written }));
    this.add({ checkpoints: shown, chunks: kept });
  }

  /** Takes all of history's traces of these out of it. */
  forget(forgettings: readonly Forgetting[]): void {
    this.add({ forgettings });
    this.copy.state = scrubbed(afterForgetting(this.state));
  }

  /** Takes out what another machine no longer shares. Unlike the user's own forgetting, it leaves damaged files be. */
  withdraw(chunks: readonly StoredChunk[]): void {
    const { erasesDamaged } = this.state;
    this.forget([{ time: this.nextTime(), ids: [], imports: chunks.map(importTombstone) }]);
    this.copy.state = { ...this.state, erasesDamaged };
  }

  /** A time that is later than every chunk's. */
  nextTime(): number {
    return timeAfter(this.state.facts);
  }

  noteLeftoversErased(): void {
    this.copy.state = { ...this.state, hasLeftovers: false };
  }

  /** The packs take the place of this version's rollups, and must cover all sessions. */
  setRollups(packs: readonly Pack[]): void {
    const others = Object.entries(this.state.rollups).filter(([version]) => version !== this.version);
    const own = { covers: this.state.facts.map(({ name }) => name), packs };
    const rollups = Object.fromEntries([...others, [this.version, own] as const].slice(-MOST_ROLLUP_VERSIONS));
    this.copy.state = { ...this.state, rollups };
  }

  namePerson(home: string, person: string): void {
    if (this.people[home] === person) return;
    const names = { ...this.people, [home]: person };
    this.add({ people: { written: this.nextTime(), names } });
    this.copy.state = { ...this.state, people: names };
  }

  /** Throws a `PackError` for a pack that lacks a sound copy or a sound backup, but only once if that can't be mended. */
  verify(): void {
    const { folder } = this;
    if (folder === null) return;
    for (const { name, unsaved } of this.state.facts) {
      const attempt = `${name} ${copiesStamp(folder, name)}`;
      if (unsaved || this.repairsTried.has(attempt)) continue;
      if (copiesOf(folder, name).filter(({ isSound }) => isSound).length === PACK_FOLDERS.length) continue;
      this.repairsTried.add(attempt);
      throw new PackError(name);
    }
  }

  /** Does without a pack that can't be read: by its backup, by what is left of it, or by reading the logs again. */
  repair(file: string): void {
    if (ROLLUP_PACK.test(file)) this.copy.state = { ...this.state, rollups: {} };
    else this.copy.look(true);
  }

  /**
   * Saves what was read from logs. Returns false if another process committed first. If it can't be written, it stays
   * in memory for the next try, since figures must show all the same, and `saveProblem` says why.
   */
  async save(): Promise<boolean> {
    try {
      return await this.copy.commit();
    } catch (error) {
      if (error instanceof PackError) throw error;
      this.copy.saveProblem = (error as Error).message;
      return true;
    }
  }

  /**
   * Makes a change and saves it, whole or not at all. If another process commits first, `change` runs again on the
   * history that it left. If it throws, history is as it was, in memory and on disk.
   */
  async transact<T>(change: () => T | Promise<T>): Promise<T> {
    for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
      this.sync();
      const before = this.state;
      try {
        const result = await change();
        if (await this.copy.commit()) return result;
      } catch (error) {
        this.copy.state = before;
        throw error;
      }
      this.copy.state = before;
    }
    throw new Error('Other windows keep changing history. Try again.');
  }

  private get state(): State {
    return this.copy.state;
  }

  private add(content: Partial<Content>): void {
    this.copy.state = withPack(this.state, { ...NO_CONTENT, ...content });
  }

  private unanalysedPacks(): Pack[] {
    const covers = this.state.rollups[this.version]?.covers ?? [];
    return this.state.facts.filter(({ name }) => !covers.includes(name));
  }

  private describe({ name, stamp }: Lack): string {
    const file = path.join(this.folder!, PACKS_FOLDER, name);
    return stamp === null
      ? `Part of history is missing: ${file}. If the folder is still being copied or synced, it counts again when it arrives. Until then, totals lack whatever of it is no longer in the logs.`
      : `Part of history is damaged, and so is its backup: ${file}. All that could be read of it is kept. Put a good copy in its place to get the rest back.`;
  }
}
