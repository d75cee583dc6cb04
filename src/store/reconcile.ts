// Works out what history is from the packs themselves, where the manifest is lost, outdated or wrong about them.
import fs from 'node:fs';
import path from 'node:path';
import { distinct } from '../model/collections';
import { factPack, forgettingsOf, notesOf, peopleIn, type Content, type Notes } from './fact-packs';
import { BACKUP_FOLDER, copiesStamp, copyPathsOf, factPacksIn, PACK_FOLDERS } from './folder';
import { backupManifest, isFormat1, upgradedContents } from './format-1';
import { FORMAT, type Lack, type Manifest } from './manifest';
import { Pack, timeAfter, unlessDamaged } from './pack';
import { nameKey, scrubbed, type State } from './repacking';
import { salvage } from './salvage';

interface Copy {
  /** From the store's folder. */
  readonly file: string;
  readonly pack: Pack;
  readonly isSound: boolean;
}

/** Reads both copies of a pack through, as far as they exist. */
export function copiesOf(folder: string, name: string): Copy[] {
  return PACK_FOLDERS.flatMap((within) => {
    const file = path.join(within, name);
    const stats = fs.statSync(path.join(folder, file), { throwIfNoEntry: false });
    if (!stats?.isFile()) return [];
    const pack = new Pack(name, stats.size, { folder: path.join(folder, within) });
    return { file, pack, isSound: unlessDamaged(() => pack.verify()) !== null };
  });
}

/** Every pack of which a copy is sound, the files that are not, and the packs that have only such files. */
function inspect(folder: string, state: State) {
  const known = new Map(state.facts.map((pack) => [pack.name, pack]));
  const sound: Pack[] = [];
  const damaged: string[] = [];
  const broken = new Map<string, Pack[]>();
  for (const name of distinct([...known.keys(), ...factPacksIn(folder)])) {
    const own = known.get(name);
    if (own?.unsaved) {
      sound.push(own);
      continue;
    }
    const copies = copiesOf(folder, name);
    const good = copies.find(({ isSound }) => isSound);
    if (good) {
      sound.push(good.file.startsWith(BACKUP_FOLDER) ? good.pack.loaded() : (own ?? good.pack));
      damaged.push(...copies.flatMap(({ file, isSound }) => (isSound ? [] : file)));
    } else if (copies.length > 0) {
      broken.set(
        name,
        copies.map(({ pack }) => pack),
      );
    }
  }
  return { sound, damaged, broken };
}

/**
 * The state that the folder's packs make together with those of `state`, or null if one is of a newer format.
 * `format1` is the manifest, if it is of that format.
 */
export function reconciled(folder: string, state: State, format1: Manifest | null): State | null {
  const { sound, damaged, broken } = inspect(folder, state);
  const current = sound.filter((pack) => !isFormat1(pack));
  if (current.some((pack) => notesOf(pack).format > FORMAT)) return null;
  const replacedBy = (packs: readonly Pack[]) => new Set(packs.flatMap((pack) => notesOf(pack).replaces));
  const succeeded = replacedBy(current);
  const expected = distinct([...state.facts, ...state.lacking].map(({ name }) => name));

  /** The packs that history counts on, and that are neither here nor replaced. */
  function lackingAmong(packs: readonly Pack[], alsoHere: readonly Pack[] = []): string[] {
    const here = new Set([...packs, ...alsoHere].map(({ name }) => name));
    const gone = replacedBy(packs);
    const wanted = distinct([...expected, ...broken.keys(), ...packs.flatMap((pack) => notesOf(pack).after)]);
    return wanted.filter((name) => !here.has(name) && !gone.has(nameKey(name)));
  }

  const made: Pack[] = [];
  const make = (content: Content, notes: Pick<Notes, 'after' | 'replaces'>) =>
    made.push(factPack(content, { ...notes, time: timeAfter(sound) }));

  const isKnownBroken = (name: string) =>
    state.lacking.some((lack) => lack.name === name && lack.stamp === copiesStamp(folder, name));
  for (const [name, copies] of broken) {
    const rest = succeeded.has(nameKey(name)) || isKnownBroken(name) ? null : salvage(copies);
    if (rest === null) continue;
    const { after = [], replaces = [] } = rest.notes ?? {};
    if (rest.isComplete) {
      make(rest.content, { after, replaces: [...replaces, nameKey(name)] });
      damaged.push(...copyPathsOf(name));
    } else {
      make(rest.content, { after: [...after, name], replaces });
    }
  }

  const old = sound.filter(isFormat1);
  const isIncomplete = lackingAmong([...current, ...made], old).length > 0;
  const toUpgrade = old.filter(({ name }) => isIncomplete || !succeeded.has(nameKey(name)));
  for (const [pack, content] of upgradedContents(toUpgrade, format1 ?? backupManifest(folder))) {
    const after = distinct([...expected, ...old.map(({ name }) => name)]).filter((name) => name !== pack.name);
    make(content, { after, replaces: [nameKey(pack.name)] });
  }

  // A pack leaves out what others of its time held. While one of those is lacking, what it replaced may be the only copy.
  const all = [...current, ...made];
  const replaced = isIncomplete ? new Set<number>() : replacedBy(all);
  const facts = all.filter(({ name }) => !replaced.has(nameKey(name)));
  const lacking = lackingAmong(all).map((name): Lack => ({
    name,
    since: state.lacking.find((lack) => lack.name === name)?.since ?? Date.now(),
    stamp: broken.has(name) ? copiesStamp(folder, name) : null,
  }));

  const kept = new Set([...facts, ...lacking].map(({ name }) => name));
  const before = new Set(state.facts.map(({ name }) => name));
  const hasLost = lacking.some(({ name }) => !state.lacking.some((lack) => lack.name === name));
  const hasForgotten = facts.some((pack) => !before.has(pack.name) && forgettingsOf(pack).length > 0);
  return scrubbed({
    facts,
    lacking,
    rollups: hasLost || hasForgotten ? {} : state.rollups,
    epoch: hasLost ? timeAfter(sound) : state.epoch,
    people: peopleIn(facts)?.names ?? {},
    shortLived: state.shortLived,
    erasesDamaged: state.erasesDamaged,
    hasLeftovers: state.hasLeftovers || hasForgotten,
    damaged: distinct([...state.damaged, ...damaged]),
    replaced: distinct([...state.replaced, ...[...sound.map(({ name }) => name), ...broken.keys()]]).filter(
      (name) => !kept.has(name),
    ),
  });
}
