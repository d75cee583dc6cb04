// Codex logs its branch only on a file's first line. After that, only its own commands show a change.
import type { BranchSwitch } from '../../model/facts';
import { isWithin, relativeTo, resolvePath } from '../../model/paths';
import type { SessionFacts } from '../reader';
import { branchIn } from '../shared/git-output';
import { shellStepsOf, type ShellStep } from '../shared/shell-steps';
import { isWorktree } from '../worktrees';

const MAY_SWITCH = /\b(?:switch|checkout|commit|branch +-[mM])\b/;
const CREATES = /^(?:-q?[bBcC]|--create|--force-create|--orphan)$/;
/** After `git checkout`, these may be a file or a commit. */
const NO_BRANCH = /\.|^[\da-f]{7,}$|^HEAD$/;

/** Another repository, or a worktree within this one, has branches of its own. */
function runsIn(checkout: string, { args, cwd }: ShellStep): boolean {
  const folder = args[0] === '-C' ? resolvePath(args[1] ?? '', cwd) : resolvePath(cwd ?? '');
  return isWithin(folder, checkout) && !/\$/.test(folder) && !isWorktree(`/${relativeTo(`${folder}/`, checkout)}`);
}

/** Undefined for a step that can't change the branch. */
function switchIn({ verb, args: all }: ShellStep): BranchSwitch | undefined {
  if (verb === 'gh pr checkout') return { to: null };
  const args = all.slice(all.indexOf(verb?.slice('git '.length) ?? '') + 1);
  const names = args.filter((arg) => !arg.startsWith('-'));
  if (verb === 'git branch') {
    const isOwnRename = /^-[mM]$/.test(args[0] ?? '') && names.length === 1;
    return isOwnRename ? { to: branchIn(names[0]) } : undefined;
  }
  if ((verb !== 'git switch' && verb !== 'git checkout') || args.includes('--')) return undefined;
  const creates = args.findIndex((arg) => CREATES.test(arg));
  if (creates >= 0) return { to: branchIn(args[creates + 1]) };
  if (args.includes('--detach') || args.includes('-d')) return { to: null, detaches: true };
  const isQuiet = args.includes('-q') || args.includes('--quiet');
  const isBranch = verb === 'git switch' || (isQuiet && !NO_BRANCH.test(names[0] ?? ''));
  const isPlain = names.length === 1 && !args.some((arg) => arg === '-t' || arg === '--track');
  return { to: isBranch && isPlain ? branchIn(names[0]) : null };
}

/** The last step of a command, run in `folder`, that may change or show the branch of the session's own checkout. */
export function branchSwitchIn(command: string, folder: string | null, cwd: string | null): BranchSwitch | undefined {
  if (cwd === null || !MAY_SWITCH.test(command)) return undefined;
  const steps = shellStepsOf(command, folder);
  const isOwn = (step: ShellStep) => runsIn(resolvePath(cwd), step);
  const last = steps
    .filter(isOwn)
    .flatMap((step) => switchIn(step) ?? [])
    .at(-1);
  // A commit prints its branch, and so shows a switch that the user made.
  const commits = steps.filter(({ verb }) => verb === 'git commit');
  return last ?? (commits.length > 0 && commits.every(isOwn) ? { to: null } : undefined);
}

/** Puts each call on the branch that its thread last switched to. That is all that the marks are for, so they go. */
export function followSwitches(session: SessionFacts): void {
  const branches = new Map<string, string | null>();
  session.facts = session.facts.filter((fact) => {
    if (fact.type === 'call' && branches.has(fact.thread)) fact.branch = branches.get(fact.thread)!;
    if (fact.type !== 'mark' || fact.kind !== 'switch') return true;
    if (!fact.inherited) branches.set(fact.thread, fact.branch);
    return false;
  });
}
