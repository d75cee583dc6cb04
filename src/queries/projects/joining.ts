// Which checkouts are one project: what the user said comes first, then their remotes, then their paths.
import { distinct, groupBy } from '../../model/collections';
import { baseName, isWithin, withoutHomes } from '../../model/paths';
import { keptWorktree } from '../../readers/worktrees';
import type { Settings } from '../../settings';
import type { Checkout } from './checkouts';

/** A project as the user has merged, split or named it. */
export type Choice = Settings['projects'][number];

export interface Group {
  readonly checkouts: Checkout[];
  choice: Choice | null;
}

class Groups {
  private readonly byCheckout: Map<Checkout, Group>;

  constructor(checkouts: readonly Checkout[]) {
    this.byCheckout = new Map(checkouts.map((checkout) => [checkout, { checkouts: [checkout], choice: null }]));
  }

  /** Each group that holds one of these, once. */
  of(checkouts: readonly Checkout[]): Group[] {
    return distinct(checkouts.map((checkout) => this.byCheckout.get(checkout)!));
  }

  /** Two groups that the user has chosen stay apart, and the rest join the first of them. */
  join(groups: readonly Group[], choices: readonly Choice[]): void {
    const chosen = choices.flatMap((choice) => groups.find((group) => group.choice === choice) ?? []);
    const target = chosen[0] ?? groups[0]!;
    for (const group of groups) {
      if (group === target || group.choice !== null) continue;
      target.checkouts.push(...group.checkouts);
      for (const checkout of group.checkouts) this.byCheckout.set(checkout, target);
    }
  }
}

const hasRemote = ({ checkouts }: Group) => checkouts.some(({ remotes }) => remotes.length > 0);

/** The clones that a tool may have made a worktree from: those in the same home folder, else those in nobody's. */
function clonesFor(home: string, namesakes: readonly Checkout[]): Checkout[] {
  const atHome = namesakes.filter(({ folder }) => isWithin(folder, home));
  return atHome.length > 0 ? atHome : namesakes.filter(({ folder }) => withoutHomes(folder) === folder);
}

/** A deleted worktree's path names its repository. That decides only where one repository has the name. */
function joinWorktrees(groups: Groups, checkouts: readonly Checkout[], choices: readonly Choice[]): void {
  const byRepository = groupBy(checkouts, ({ folder }) => {
    const kept = keptWorktree(folder);
    return kept && `${kept.home}/${kept.name}`;
  });
  const clones = groupBy(byRepository.get(null) ?? [], ({ folder }) => baseName(folder));
  byRepository.delete(null);
  for (const worktrees of byRepository.values()) {
    const { home, name } = keptWorktree(worktrees[0]!.folder)!;
    const namesakes = (clones.get(name) ?? []).filter(({ folder }) => folder !== name);
    const ofClones = groups.of(clonesFor(home, namesakes));
    const all = distinct([...ofClones, ...groups.of(worktrees)]);
    const known = all.filter(hasRemote);
    const unknown = groups.of(worktrees).filter((group) => !hasRemote(group));
    if (known.length > 1) groups.join(unknown, choices);
    else groups.join(ofClones.length > 1 ? groups.of(worktrees) : all, choices);
  }
}

export function groupsOf(checkouts: readonly Checkout[], choices: readonly Choice[]): Group[] {
  const groups = new Groups(checkouts);
  const byId = new Map(checkouts.map((checkout) => [checkout.id, checkout]));
  for (const choice of choices) {
    const listed = groups.of(choice.folders.flatMap((id) => byId.get(id) ?? []));
    const free = listed.filter((group) => group.choice === null);
    groups.join(free, choices);
    if (free[0]) free[0].choice = choice;
  }
  const uses = checkouts.flatMap((checkout) => checkout.remotes.map(({ id }) => ({ id, checkout })));
  for (const ofRemote of groupBy(uses, ({ id }) => id).values())
    groups.join(groups.of(ofRemote.map(({ checkout }) => checkout)), choices);
  joinWorktrees(groups, checkouts, choices);
  return groups.of(checkouts);
}
