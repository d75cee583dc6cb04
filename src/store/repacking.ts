// Packs never change. To merge them, to drop what is dead in them or to forget, new packs take their place.
import { idOf } from '../io/hash';
import { distinct, groupBy } from '../model/collections';
import type { Forgetting } from '../model/forgotten';
import { mergeFacts } from '../model/merge-facts';
import { encodeChunk } from './chunk-codec';
import {
  checkpointsOf,
  chunksOf,
  factPack,
  forgettingsOf,
  keysOf,
  loadChunk,
  notesOf,
  peopleIn,
  replacedTest,
  stampsIn,
  stampsOf,
  type Chunk,
  type Content,
  type StoredChunk,
} from './fact-packs';
import { Forgotten, hidden, hiddenPath } from './forgetting';
import type { Manifest } from './manifest';
import { timeAfter, type Pack } from './pack';
import { accountOf } from './source-chunks';

/** History in memory: a manifest's packs, and the work that the next commit must do. */
export interface State extends Manifest<Pack> {
  /** Names of packs of facts to remove, as others have taken their place. */
  readonly replaced: readonly string[];
  /** Those of them that were replaced before they were ever saved. */
  readonly shortLived: readonly Pack[];
  /** Files to set aside, from the store's folder. */
  readonly damaged: readonly string[];
  /** Whether damaged files must go, as there is no telling whether they hold what is being forgotten. */
  readonly erasesDamaged: boolean;
}

/** A pack names all that it ever replaced, so those names are kept short. */
export const nameKey = (name: string): number => idOf(name);

export const forgottenIn = (packs: readonly Pack[]): Forgotten => new Forgotten(packs.flatMap(forgettingsOf));

/** The state with a new pack, which takes the place of `old` if any are given. */
export function withPack(state: State, content: Content, old: readonly Pack[] = []): State {
  const others = state.facts.filter((pack) => !old.includes(pack));
  const oldNames = old.map(({ name }) => name);
  const pack = factPack(content, {
    after: [...others, ...state.lacking].map(({ name }) => name),
    replaces: distinct([...old.flatMap((one) => notesOf(one).replaces), ...oldNames.map(nameKey)]),
    time: timeAfter(state.facts),
  });
  const at = old.length > 0 ? state.facts.indexOf(old[0]!) : others.length;
  const rollups = Object.entries(state.rollups).map(([version, set]) => {
    const covers = set.covers.filter((name) => !oldNames.includes(name));
    if (old.length > 0 && covers.length + old.length === set.covers.length) covers.push(pack.name);
    return [version, { ...set, covers }] as const;
  });
  return {
    ...state,
    facts: others.toSpliced(at, 0, pack),
    rollups: Object.fromEntries(rollups),
    replaced: [...state.replaced, ...oldNames],
    shortLived: [...state.shortLived, ...old.filter(({ unsaved }) => unsaved)],
  };
}

const distinctForgettings = (packs: readonly Pack[]): Forgetting[] => [
  ...new Map(packs.flatMap(forgettingsOf).map((one) => [JSON.stringify(one), one])).values(),
];

/** The chunks of one session, source and reader, oldest first, as one. */
function joined(chunks: readonly Chunk[], stillThere: ReadonlySet<number>): Chunk {
  const last = chunks.at(-1)!;
  const replaces = distinct(chunks.flatMap((chunk) => chunk.replaces)).filter((checksum) => stillThere.has(checksum));
  if (chunks.length === 1) return { ...last, replaces };
  return {
    ...last,
    replaces,
    isWhole: chunks.some(({ isWhole }) => isWhole),
    bytes: encodeChunk(mergeFacts(accountOf(chunks))),
    keys: Float64Array.from(new Set(chunks.flatMap(({ keys }) => [...keys]))),
  };
}

/** Tells what in a history's packs still counts. */
export class Liveness {
  private readonly stamps;
  private readonly isReplaced;

  constructor(private readonly all: readonly Pack[]) {
    this.stamps = stampsIn(all);
    this.isReplaced = replacedTest(all);
  }

  /** Roughly, in bytes. */
  weigh(pack: Pack): { live: number; dead: number } {
    const CHECKPOINT_BYTES = 100;
    const weights = { live: 0, dead: 0 };
    for (const chunk of chunksOf(pack)) weights[this.isReplaced(chunk) ? 'dead' : 'live'] += chunk.extent[1];
    for (const [path, , , written] of stampsOf(pack))
      weights[this.isLatest(path, written) ? 'live' : 'dead'] += CHECKPOINT_BYTES;
    return weights;
  }

  contentOf(packs: readonly Pack[]): Content {
    const others = this.all.filter((pack) => !packs.includes(pack));
    const elsewhere = others.flatMap(chunksOf).filter(this.isReplaced);
    const stillThere = new Set(elsewhere.map(({ extent }) => extent[2]));
    const live = packs.flatMap(chunksOf).filter((chunk) => !this.isReplaced(chunk));
    const groups = groupBy(live, (chunk) =>
      JSON.stringify([chunk.session, chunk.source, chunk.home, chunk.readerVersion]),
    );
    const oldestFirst = (chunks: StoredChunk[]) => chunks.sort((a, b) => a.written - b.written).map(loadChunk);
    const checkpoints = packs.flatMap(checkpointsOf).filter(({ path, written }) => this.isLatest(path, written));
    return {
      chunks: [...groups.values()].map((chunks) => joined(oldestFirst(chunks), stillThere)),
      checkpoints: [...new Map(checkpoints.map((checkpoint) => [checkpoint.path, checkpoint])).values()],
      forgettings: distinctForgettings(packs),
      people: peopleIn(packs),
    };
  }

  private isLatest(path: string, written: number): boolean {
    return this.stamps.get(path)![3] === written;
  }
}

/** Rollups hold titles too. */
export const afterForgetting = (state: State): State => ({
  ...state,
  rollups: {},
  hasLeftovers: true,
  erasesDamaged: true,
});

/** Each pack that holds anything forgotten, written anew without it. The same state if there is none. */
export function scrubbed(state: State): State {
  const forgotten = forgottenIn(state.facts);
  if (forgotten.isEmpty) return state;
  // Replaced chunks too, as their bytes are still on disk.
  const all = state.facts.flatMap(chunksOf);
  const sessions = new Set(all.flatMap((chunk) => (forgotten.concerns(chunk, keysOf(chunk)) ? chunk.session : [])));
  const concerned = all.flatMap((chunk) => (sessions.has(chunk.session) ? { ...loadChunk(chunk), stored: chunk } : []));
  const clean = forgotten.scrub(concerned);

  const stamps = stampsIn(state.facts);
  const emptied = new Set(concerned.map(({ source }) => source));
  const shown = new Set([...all.filter(({ session }) => !sessions.has(session)), ...clean].map(({ source }) => source));
  const isToHide = (path: string) => !shown.has(path) && (emptied.has(path) || stamps.has(hiddenPath(path)));
  const unchanged = new Set(clean);
  const changed = new Set(concerned.flatMap((chunk) => (unchanged.has(chunk) ? [] : chunk.session)));
  const holding = state.facts.filter(
    (pack) =>
      chunksOf(pack).some(({ session }) => changed.has(session)) || stampsOf(pack).some(([path]) => isToHide(path)),
  );
  if (holding.length === 0) return state;

  const isReplaced = replacedTest(state.facts);
  const cleanOf = new Map<StoredChunk, Chunk>(clean.map((chunk) => [chunk.stored, chunk]));
  const keptOf = (chunk: StoredChunk) =>
    isReplaced(chunk) ? [] : sessions.has(chunk.session) ? (cleanOf.get(chunk) ?? []) : loadChunk(chunk);
  const rewrite = (next: State, pack: Pack) =>
    withPack(
      next,
      {
        chunks: chunksOf(pack).flatMap(keptOf),
        checkpoints: checkpointsOf(pack).map((one) => (isToHide(one.path) ? hidden(one) : one)),
        forgettings: forgettingsOf(pack),
        people: notesOf(pack).people,
      },
      [pack],
    );
  return holding.reduce(rewrite, afterForgetting(state));
}
