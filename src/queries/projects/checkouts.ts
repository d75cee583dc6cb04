// Sorts sessions by the clone that they ran in, and finds out which repository each clone is of.
import { idOf } from '../../io/hash';
import { distinct, entryOf, groupBy, joined } from '../../model/collections';
import type { Id } from '../../model/facts';
import { importedPerson, isImported } from '../../model/imports';
import { memoized } from '../../model/memo';
import { baseName, holdsHome, isAbsolute, isProjectAlias } from '../../model/paths';
import { cloneBeside } from '../../readers/worktrees';
import type { Rollups, SelectedTotals } from '../../rollups';

export interface Remote {
  readonly id: Id;
  /** Null where only its hash is known, as in an import. */
  readonly address: string | null;
}

/** A clone or a worktree: the smallest part that can be merged into a project, or split from one. */
export interface Checkout {
  /** Its folder. An import's has its person in front, and one of several repositories in a folder has its address. */
  readonly id: string;
  readonly folder: string;
  /** Whose import it is. Null for a folder whose logs were read here. */
  readonly person: string | null;
  /** The latest first. A repository has several once it was renamed or moved. */
  readonly remotes: readonly Remote[];
  /** As they were when it was made. Only their number and their origins are sure to hold. */
  readonly sessions: readonly SelectedTotals[];
}

const nameIn = ({ address }: Remote) => address && baseName(address);
const ownerIn = ({ address }: Remote) => address?.slice(0, address.lastIndexOf('/'));

/** The remotes that logs, or the checkout itself, gave for these sessions, the latest first. */
function remotesOf(sessions: readonly SelectedTotals[]): Remote[] {
  const remotes = new Map<Id, { id: Id; address: string | null; latest: number }>();
  for (const { columns, at } of sessions) {
    const id = columns.remote.at(at);
    if (id === null) continue;
    const remote = entryOf(remotes, id, () => ({ id, address: null, latest: 0 }));
    remote.address ??= columns.address.at(at);
    remote.latest = Math.max(remote.latest, columns.startedAt.at(at));
  }
  return [...remotes.values()].sort((a, b) => b.latest - a.latest);
}

/** Sessions also push to other repositories, so such an address tells something only if there is no other. */
function soleTargetOf(sessions: readonly SelectedTotals[]): Remote[] {
  const [address, another] = distinct(joined(sessions, ({ columns, at }) => columns.pushedTo.at(at)));
  return address === undefined || another !== undefined ? [] : [{ id: idOf(address), address }];
}

/**
 * Those of a folder's remotes that are one repository, which was renamed or given to another owner. A folder such as a
 * container's `/workspace` can also hold one repository after another, and then it is named after none of them.
 */
function ownRemotes(folder: string, remotes: readonly Remote[]): readonly Remote[] {
  const namesake = remotes.find((remote) => nameIn(remote) === baseName(folder).toLowerCase());
  if (namesake)
    return remotes.filter((remote) => nameIn(remote) === nameIn(namesake) || ownerIn(remote) === ownerIn(namesake));
  const names = new Set(remotes.map((remote) => nameIn(remote) ?? remote.id));
  return names.size === 1 ? remotes : [];
}

/** An export gives only a folder's name, which says nothing of anybody else's folder. An alias is made to be shared. */
function idOfFolder(folder: string, home: string): string {
  if (isAbsolute(folder)) return cloneBeside(folder) ?? folder;
  const person = importedPerson(home);
  return person === null || isProjectAlias(folder) ? folder : `${person}:${folder}`;
}

/** One checkout, unless the folder has held several repositories. */
function checkoutsIn(id: string, sessions: readonly SelectedTotals[]): Checkout[] {
  const { home, checkout } = (sessions.find(({ origin }) => !isImported(origin.home)) ?? sessions[0]!).origin;
  const place = { folder: isAbsolute(checkout!) ? id : checkout!, person: importedPerson(home) };
  const logged = remotesOf(sessions);
  if (logged.length === 0) {
    // An export has its remote already, and a home folder is no repository's, whatever is pushed from it.
    const mayGuess = place.person === null && !holdsHome(place.folder, home);
    return [{ id, ...place, remotes: mayGuess ? soleTargetOf(sessions) : [], sessions }];
  }
  const remotes = ownRemotes(place.folder, logged);
  const others = logged.filter((remote) => !remotes.includes(remote));
  const byOther = groupBy(sessions, ({ columns, at }) => others.find((remote) => remote.id === columns.remote.at(at)));
  return Array.from(byOther, ([other, own]) =>
    other
      ? { id: other.address ?? `${id}#${other.id.toString(36)}`, ...place, remotes: [other], sessions: own }
      : { id, ...place, remotes, sessions: own },
  );
}

export function checkoutsOf(all: readonly SelectedTotals[]): Checkout[] {
  const idIn = memoized((home: string) => memoized((folder: string) => idOfFolder(folder, home)));
  const byFolder = groupBy(all, ({ origin }) => origin.checkout && idIn(origin.home)(origin.checkout));
  const checkouts = [...byFolder].flatMap(([id, sessions]) => (id ? checkoutsIn(id, sessions) : []));
  // One address can come from several folders.
  return Array.from(groupBy(checkouts, ({ id }) => id).values(), (same) => ({
    ...same[0]!,
    sessions: joined(same, ({ sessions }) => sessions),
  }));
}

/** All that `checkoutsOf` goes by. */
const placeOf = ({ origin, columns, at }: SelectedTotals) =>
  JSON.stringify([
    origin,
    ...[columns.startedAt, columns.remote, columns.address, columns.pushedTo].map((column) => column.at(at)),
  ]);

/** Whether both have the same sessions, and each in the same checkout. */
export function arePlacedAlike(before: Rollups<SelectedTotals>, now: Rollups<SelectedTotals>): boolean {
  if (before.size !== now.size) return false;
  for (const session of now.values()) {
    const earlier = before.get(session.key);
    if (earlier !== session && (!earlier || placeOf(earlier) !== placeOf(session))) return false;
  }
  return true;
}
