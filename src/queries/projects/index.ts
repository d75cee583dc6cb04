// One project for each repository. Rollups know only where a session ran, so a change here reaches all history at once.
import { formatProject } from '../../format/units';
import { idOf } from '../../io/hash';
import { compareText, distinct, groupBy, joined } from '../../model/collections';
import { memoized, oncePer } from '../../model/memo';
import { baseName, isAbsolute } from '../../model/paths';
import { isWorktree, keptWorktree } from '../../readers/worktrees';
import type { Rollups, Selected } from '../../rollups';
import { unlessDamaged } from '../../store/pack';
import { arePlacedAlike, checkoutsOf, type Checkout, type Remote } from './checkouts';
import { groupsOf, type Choice, type Group } from './joining';

export interface Project {
  /** The folder of its main checkout. That can change, so find the project of a stored key with `Projects.at`. */
  readonly key: string;
  /** The user's name for it, else its folder's. */
  readonly name: string;
  /** Its name, with what tells it from other projects of that name. */
  readonly label: string;
  readonly remote: Remote | null;
  /** The main one first. */
  readonly checkouts: readonly Checkout[];
  /** Every folder that its sessions ran in. */
  readonly folders: readonly string[];
  /** All that can have been its key, or that of a part of it. */
  readonly aliases: readonly string[];
  readonly choice: Choice | null;
}

type Unlabelled = Omit<Project, 'label'>;

/** One's own before an import, a clone before a worktree, one named after its repository, and then the most used. */
function mainFirst(checkouts: readonly Checkout[]): Checkout[] {
  const drawbacks = ({ id, folder, person, remotes }: Checkout) => [
    person !== null,
    id !== folder,
    isWorktree(folder),
    !remotes.some(({ address }) => address?.endsWith(`/${baseName(folder).toLowerCase()}`)),
  ];
  const rankOf = oncePer((checkout: Checkout) => drawbacks(checkout).map(Number).join(''));
  return checkouts.toSorted(
    (a, b) => compareText(rankOf(a), rankOf(b)) || b.sessions.length - a.sessions.length || compareText(a.id, b.id),
  );
}

function projectOf({ checkouts: all, choice }: Group): Unlabelled {
  const checkouts = mainFirst(all);
  const { id, folder } = checkouts[0]!;
  const remotes = checkouts.flatMap((checkout) => checkout.remotes);
  const isAddress = id === remotes[0]?.address;
  const name = choice?.name ?? (isAddress ? baseName(id) : (keptWorktree(folder)?.name ?? baseName(folder)));
  const used = checkouts.flatMap(({ sessions }) => distinct(sessions.map(({ origin }) => origin.checkout!)));
  const folders = distinct([folder, ...used]);
  const aliases = distinct([...checkouts.map((checkout) => checkout.id), ...folders]);
  return { key: id, name, remote: remotes[0] ?? null, checkouts, folders, aliases, choice };
}

/** An imported project goes by its bare name, unless that would filter for another project too. */
function withBareKeys(projects: readonly Unlabelled[]): Unlabelled[] {
  const names = projects.flatMap(({ name, folders }) => distinct([name, folders[0]!]));
  const bearers = groupBy(names, (name) => name);
  return projects.map((project) => {
    const folder = project.folders[0]!;
    return isAbsolute(folder) || bearers.get(folder)!.length > 1 ? project : { ...project, key: folder };
  });
}

/** `shop`, `code/shop` and so on, up to the whole key. */
function endsOf({ key }: Unlabelled): string[] {
  const parts = key.split('/');
  return parts.map((_, i) => parts.slice(-1 - i).join('/'));
}

/** Tells projects of one name apart: an import by its person, and others by as much of their path's end as it takes. */
function labelled(namesakes: readonly Unlabelled[]): Project[] {
  return [...groupBy(namesakes, ({ checkouts }) => checkouts[0]!.person)].flatMap(([person, alike]) => {
    const sharers = groupBy(alike.flatMap(endsOf), (end) => end);
    function labelOf(project: Unlabelled): string {
      const { key, name } = project;
      if (alike.length === 1) return person === null || namesakes.length === 1 ? name : `${name} (${person})`;
      const end = endsOf(project).find((each) => sharers.get(each)!.length === 1) ?? key;
      return end.endsWith(`/${name}`) ? end : `${name} (${end})`;
    }
    return alike.map((project) => ({ ...project, label: labelOf(project) }));
  });
}

/** A session stays one object for as long as its project stays, so that it can key a cache. */
const movedTo = oncePer((session: Selected) =>
  memoized((project: string): Selected => ({ ...session, origin: { ...session.origin, project } })),
);

function projectsOf(stored: Rollups, choices: readonly Choice[]): Project[] {
  const projects = withBareKeys(groupsOf(checkoutsOf([...stored.values()]), choices).map(projectOf));
  return [...groupBy(projects, ({ name }) => name.toLowerCase()).values()].flatMap(labelled);
}

/** The sessions whose project has another key than the folder that they ran in, with that key. */
const movesIn = oncePer((all: readonly Project[]) =>
  all.flatMap(({ key: project, checkouts }) =>
    joined(checkouts, ({ sessions }) => sessions)
      .filter(({ origin }) => origin.project !== project)
      .map(({ key }) => ({ key, project })),
  ),
);

export class Projects {
  /** Each session, with its project's key. */
  readonly rollups: Rollups;
  private readonly byKey: ReadonlyMap<string, Project>;

  constructor(
    stored: Rollups,
    readonly all: readonly Project[],
  ) {
    this.byKey = new Map(all.map((project) => [project.key, project]));
    const rollups = new Map(stored);
    for (const { key, project } of movesIn(all)) rollups.set(key, movedTo(stored.get(key)!)(project));
    this.rollups = rollups;
  }

  get(key: string | null): Project | undefined {
    return this.byKey.get(key ?? '');
  }

  /** The project that a folder, or a key from an earlier time, belongs to now. */
  readonly at = memoized(
    (folder: string | null): Project | undefined =>
      this.get(folder) ??
      this.all.find(({ checkouts }) => checkouts.some(({ id }) => id === folder)) ??
      this.all.find(({ folders }) => folders.includes(folder!)),
  );

  withAddress(address: string | null): Project | undefined {
    const id = address === null ? null : idOf(address);
    return this.all.find(({ checkouts }) =>
      checkouts.some(({ remotes }) => remotes.some((remote) => remote.id === id)),
    );
  }

  /** What a key from an earlier time has become. */
  keyNow(key: string | null): string | null {
    return this.at(key)?.key ?? key;
  }

  labelOf(key: string | null): string {
    return this.at(key)?.label ?? formatProject(key || null);
  }
}

let last: { stored: Rollups; choices: readonly Choice[]; projects: Projects } | undefined;

/** A write seldom changes where a session belongs, and then the projects stay as they were. */
export function projectsIn(stored: Rollups, choices: readonly Choice[]): Projects {
  if (last?.stored === stored && last.choices === choices) return last.projects;
  // The packs of earlier rollups can be gone by now.
  const isSame = last?.choices === choices && unlessDamaged(() => arePlacedAlike(last!.stored, stored));
  const projects = new Projects(stored, isSame ? last!.projects.all : projectsOf(stored, choices));
  last = { stored, choices, projects };
  return projects;
}
