// Finds commits, pushes and pull requests in what commands print. Hashes, numbers and names are kept, and no message.
import { idOf } from '../../io/hash';
import type { BranchSwitch, FactFields, FactSink, GitCommand, Id } from '../../model/facts';
import { isRepositoryName, pullRequestAt } from '../../model/pull-requests';
import { canonicalRemote } from '../../model/remote';
import { withoutColours } from './check-output';
import type { ShellStep } from './shell-steps';

export type GitMark = Omit<FactFields<'mark'>, 'id' | 'target'>;

const COMMITTING_VERB = /^git (?:commit|cherry-pick|revert)$/;
const HEAD_OPTION = /^(?:-H|--head|--source-branch)(?:=(.+))?$/;
const BRANCH = /^[^\s~^:?*[\\$`"']{1,200}$/;

/** Between branch and hash git can print words, such as `(root-commit)`, in the user's language. */
const COMMIT = /^\[(\S+)( [^\]\n]{1,40}?)? ([\da-f]{7,64})\] /gm;
const CHANGED_FILES = /^ (?:\d+ files? changed|(?:create|delete) mode \d)/m;
const NOTHING_COMMITTED = /^(?:nothing (?:added )?to commit|no changes added|fatal: )/m;
/** The address of a push, or a branch that it updated or made. A rejected or deleted one has another sign. */
const PUSHED = /^To (\S+)\s*$|^ {0,3}(?:\+ )?(?:[\da-f]{7,}\.{2,3}[\da-f]{7,}|\* \[new branch\]) +\S+ -> (\S+)/gm;
const SWITCHED =
  /^(?:(?:Switched to (?:a new |and reset )?branch|Already on|Reset branch) '(.+)'|Note: switching to )/gm;
const ADDRESS_LINE = /^ *(https:\S+)\s*$/gm;
const ADDRESS_FIELD = /"(?:html_|web_)?url": ?"(https:[^"]+)"/g;

/** `fork:topic` names the branch `topic`. A variable or a substitution names none that is known. */
export function branchIn(text: string | undefined): string | null {
  const name = text?.slice(text.indexOf(':') + 1).replace(/^refs\/heads\//, '') ?? '';
  return BRANCH.test(name) ? name : null;
}

function headOf(args: readonly string[]): string | null {
  const at = args.findIndex((arg) => HEAD_OPTION.test(arg));
  return at < 0 ? null : branchIn(HEAD_OPTION.exec(args[at]!)![1] ?? args[at + 1]);
}

/** Adds a step of a shell command to what its earlier steps do with git. */
export function withGitStep(earlier: GitCommand | undefined, { verb, args }: ShellStep): GitCommand | undefined {
  if (verb?.[0] !== 'g' || args.includes('--dry-run')) return earlier;
  if (verb === 'git push') return { ...earlier, pushes: true };
  if (verb === 'gh pr create' || (verb === 'glab' && args[0] === 'mr' && args[1] === 'create'))
    return { ...earlier, opens: true, head: earlier?.opens ? null : headOf(args) };
  if (!COMMITTING_VERB.test(verb)) return earlier;
  const commits = args.includes('--amend') ? (earlier?.commits ?? 'amend') : 'commit';
  return { ...earlier, commits, isQuiet: args.some((arg) => /^-[a-z]*q[a-z]*$|^--quiet$/.test(arg)) };
}

/** For a tool of GitHub's or GitLab's own, such as an MCP server's. */
export const gitCommandOfTool = (name: string): GitCommand | undefined =>
  name.endsWith('create_pull_request') || name.endsWith('create_merge_request') ? { opens: true } : undefined;

function commitsIn(text: string, { commits: kind, isQuiet }: GitCommand, hasSucceeded: boolean): GitMark[] {
  const printed = Array.from(text.matchAll(COMMIT), ([, first, words, hash]) => {
    const isDetached = words !== undefined && !words.startsWith(' (');
    return { kind, label: hash, branch: isDetached ? null : branchIn(first) };
  });
  if (printed.length > 0) return printed;
  // With `-q`, or after `tail`, the line with the hash is missing.
  return hasSucceeded && !NOTHING_COMMITTED.test(text) && (isQuiet || CHANGED_FILES.test(text)) ? [{ kind }] : [];
}

function pushesIn(text: string): GitMark[] {
  const pushes: GitMark[] = [];
  let repository: string | null = null;
  for (const [, address, branch] of text.matchAll(PUSHED)) {
    if (address !== undefined) repository = canonicalRemote(address);
    // A fetch prints the same lines, for branches such as `origin/main`.
    else if (!/^(?:origin|upstream)\/|^FETCH_HEAD$/.test(branch!))
      pushes.push({ kind: 'push', repository, branch: branchIn(branch) });
  }
  return pushes;
}

/** Where a step has failed, perhaps after the switch, only git's own words tell. */
function switchesIn(text: string, { to, detaches }: BranchSwitch, hasSucceeded: boolean): GitMark[] {
  const isDone = hasSucceeded && !/^(?:fatal|error): /m.test(text);
  if (isDone && (to !== null || detaches)) return [{ kind: 'switch', branch: to }];
  const printed = [...text.matchAll(SWITCHED)].at(-1);
  if (printed) return [{ kind: 'switch', branch: branchIn(printed[1]) }];
  const branch = commitsIn(text, {}, false).at(-1)?.branch;
  return branch ? [{ kind: 'switch', branch }] : [];
}

/** Without a well-formed address, a pull request is known by its `name` and `number` if the log gives those. */
export function pullRequestMark(
  kind: 'pr-opened' | 'pr-linked',
  url: string | undefined,
  name = '',
  number = 0,
): GitMark | null {
  const named = pullRequestAt(url);
  if (!named) return isRepositoryName(name) && number > 0 ? { kind, label: name, amount: number } : null;
  const repository = canonicalRemote(`https://${url!.split('/')[2]}/${named.repository}`);
  return { kind, label: named.repository, amount: named.number, repository, url };
}

function pullRequestsIn(text: string, { head }: GitCommand): GitMark[] {
  const named = (pattern: RegExp) =>
    [...text.matchAll(pattern)].flatMap(([, url]) => pullRequestMark('pr-opened', url) ?? []);
  // A tool answers with the pull request as JSON, which can go on to name others.
  const marks = text.startsWith('{') ? named(ADDRESS_FIELD).slice(0, 1) : named(ADDRESS_LINE);
  return marks.map((mark) => ({ ...mark, branch: marks.length === 1 ? head : null }));
}

/** What a command's output shows that it did. */
export function gitMarksIn(output: string, command: GitCommand, hasSucceeded: boolean): GitMark[] {
  const text = withoutColours(output);
  return [
    ...(command.switches ? switchesIn(text, command.switches, hasSucceeded) : []),
    ...(command.commits ? commitsIn(text, command, hasSucceeded) : []),
    ...(command.pushes ? pushesIn(text) : []),
    ...(command.opens ? pullRequestsIn(text, command) : []),
  ];
}

const sortOf = ({ kind }: GitMark) => (kind === 'amend' ? 'commit' : kind);

/** The output tells of every commit and push, and the agent's own record of one. It fills in what the output lacks. */
export function withLoggedMarks(printed: readonly GitMark[], logged: readonly GitMark[] = []): GitMark[] {
  const isCommitLogged = logged.some((mark) => sortOf(mark) === 'commit');
  const kept = printed.filter((mark) => !(isCommitLogged && sortOf(mark) === 'commit' && !mark.label));
  const missing = logged.filter((mark) => !kept.some((other) => sortOf(other) === sortOf(mark)));
  return [...kept, ...missing];
}

/** An output can be seen more than once, as when a command is looked at while it runs. */
const identityOf = ({ kind, label, amount, branch }: GitMark) =>
  kind === 'push' ? `push ${branch}` : `${kind} ${label} ${amount}`;

export function addGitMarks(facts: FactSink, toolCall: Id, marks: readonly GitMark[]): void {
  for (const mark of marks) facts.add('mark', { id: idOf(toolCall, identityOf(mark)), target: toolCall, ...mark });
}
