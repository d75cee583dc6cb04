// Sorts sessions by the clone that they ran in, and finds out which repository each clone is of.
import { idOf } from '../../io/hash';
import { distinct, entryOf, groupBy } from '../../model/collections';
import type { Id } from '../../model/facts';
import { importedPerson } from '../../model/imports';
import { baseName, holdsHome, isAbsolute, isProjectAlias } from '../../model/paths';
import { cloneBeside } from '../../readers/worktrees';
import type { SelectedTotals } from '../../rollups';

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
  readonly remotes: Remote[];
  readonly sessions: SelectedTotals[];
}

const nameIn = ({ address }: Remote) => address && baseName(address);
const ownerIn = ({ address }: Remote) => address?.slice(0, address.lastIndexOf('/'));

/** From the log's start or the checkout itself. */
function remoteOf({ columns, at }: SelectedTotals): Remote | null {
  const id = columns.remote.at(at);
  return id === null ? null : { id, address: columns.address.at(at) };
}

/** Sessions also push to other repositories, so such an address tells something only if there is no other. */
function soleTargetOf(sessions: readonly SelectedTotals[]): Remote[] {
  const [address, another] = distinct(sessions.flatMap(({ columns, at }) => columns.pushedTo.at(at)));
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
function idOfFolder({ origin: { checkout, home } }: SelectedTotals): string {
  if (isAbsolute(checkout!)) return cloneBeside(checkout!) ?? checkout!;
  const person = importedPerson(home);
  return person === null || isProjectAlias(checkout!) ? checkout! : `${person}:${checkout}`;
}

export function checkoutsOf(all: readonly SelectedTotals[]): Checkout[] {
  const checkouts = new Map<string, Checkout>();
  const placed = all.filter(({ origin }) => origin.checkout !== null);
  placed.sort((a, b) => b.columns.startedAt.at(b.at) - a.columns.startedAt.at(a.at));

  for (const [id, sessions] of groupBy(placed, idOfFolder)) {
    const own = sessions.find(({ origin }) => importedPerson(origin.home) === null);
    const { home, checkout } = (own ?? sessions[0]!).origin;
    const folder = isAbsolute(checkout!) ? id : checkout!;
    const add = (itsId: string, remotes: readonly Remote[], itsSessions: readonly SelectedTotals[]) => {
      const person = importedPerson(home);
      const made = () => ({ id: itsId, folder, person, remotes: [...remotes], sessions: [] });
      const entry = entryOf<string, Checkout>(checkouts, itsId, made);
      entry.sessions.push(...itsSessions);
    };

    const byRemote = groupBy(sessions, ({ columns, at }) => columns.remote.at(at));
    const logged = [...byRemote.values()].flatMap((ofRemote) => {
      const known = ofRemote.find(({ columns, at }) => columns.address.at(at) !== null);
      return remoteOf(known ?? ofRemote[0]!) ?? [];
    });
    // Whatever is pushed from a home folder, the folder is not that repository's.
    const isGuessed = logged.length === 0 && own !== undefined && !holdsHome(folder, home);
    const remotes = isGuessed ? soleTargetOf(sessions) : ownRemotes(folder, logged);
    for (const [remoteId, ofRemote] of byRemote) {
      const other = logged.find((remote) => remote.id === remoteId && !remotes.includes(remote));
      if (other) add(other.address ?? `${id}#${other.id.toString(36)}`, [other], ofRemote);
      else add(id, remotes, ofRemote);
    }
  }
  return [...checkouts.values()];
}
