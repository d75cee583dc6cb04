// How much of a session's names and paths a table or an export shows.
import { isScratchFile, isTestFile } from '../analysis/quality/file-kinds';
import { hashText } from '../io/hash';
import type { Fact, Id, ToolCallFact } from '../model/facts';
import { looksLikeFile, looksLikeScript } from '../model/file-names';
import { baseName, holdsHome, isHomeFolder, isWithin, resolvePath } from '../model/paths';
import { MASK, maskSecrets } from '../model/secrets';
import { memoized, oncePer } from '../model/memo';
import type { Project } from '../queries/projects';
import type { SessionView } from '../queries/sessions';
import { isWorktree } from '../readers/worktrees';

type Shown = (text: string | null) => string | null;

export interface Disclosure {
  readonly person: string;
  readonly project: string | null;
  readonly projectName: string | null;
  /** The clone that its files lie in. */
  readonly root: string | null;
  /** A hash of the project's address, by which an importer joins it to their own. Never the address itself. */
  readonly remote: Id | null;
  /** Where the session ran. */
  readonly folder: Shown;
  readonly path: Shown;
  /** A tool, a command's verb or a skill. */
  readonly name: Shown;
  readonly branch: Shown;
  readonly model: Shown;
  /** A pull request's `owner/name`. */
  readonly repository: Shown;
  /** Whatever leads to a repository: its address, a pull request's, or a commit's hash. */
  readonly address: Shown;
  /** Whatever may quote a prompt or a path: titles, openings, a finding's words. */
  readonly prose: Shown;
}

export interface Privacy {
  /** Keeps titles, openings, findings' words and whole paths. */
  readonly details?: boolean;
  readonly hideProjects?: boolean;
  /** In place of the session's own person. */
  readonly as?: string;
}

/** What is kept of a file's name outside the project: a conventional name such as `AGENTS.md`, or the extension. */
const TELLS_NOTHING = /^[A-Z]+\.md$|\.[a-z\d]{1,5}$/;
const AWS_ACCOUNT = /(?<=^arn:[^/]*:)\d{12}(?=:)/;
const ELSEWHERE = 'elsewhere';

const tagOf = (text: string) => hashText(text).toString(36).slice(-7);

/** From the name alone, so that a project has one alias in everybody's exports. */
export const aliasOf = (name: string): string => `project-${tagOf(name.toLowerCase())}`;

/** The name gets the alias of a project of that name, and the owner one that keeps forks apart. */
const hiddenRepository = (repository: string) =>
  `owner-${tagOf(repository.toLowerCase())}/${aliasOf(baseName(repository))}`;

/** Each folder becomes a tag, so that equal paths stay equal and a file stays in its folder. */
function hashed(path: string, ending = ''): string {
  const root = isScratchFile(path) ? `/tmp/${ELSEWHERE}` : ELSEWHERE;
  if (isWithin(path, root)) return path;
  const names = path.split('/').filter(Boolean);
  const tags = names.map((_, i) => tagOf(names.slice(0, i + 1).join('/')));
  return [root, ...tags].join('/') + ending;
}

/** Tests and scratch files stay such, since a session's outcome depends on that. */
function obscured(path: string): string {
  const kept = TELLS_NOTHING.exec(baseName(path))?.[0] ?? '';
  return hashed(path, kept.startsWith('.') ? (isTestFile(path) ? `.test${kept}` : kept) : kept && `/${kept}`);
}

/** A tag takes a secret's place, so that two files or branches don't become one. */
const tagged = (name: string) => maskSecrets(name).replaceAll(MASK, `[masked-${tagOf(name)}]`);

/** Folder by folder, so that a file stays in its own. Only a secret with a slash in it needs the whole. */
const maskedName = (name: string) =>
  maskSecrets(name) === name ? name : tagged(name.split('/').map(tagged).join('/'));

function remembered(show: (text: string) => string): Shown {
  const shown = memoized(show);
  return (text) => (text === null ? null : shown(text));
}

const same: Shown = (text) => text;
/** A program, a skill or a local model can be named by its path. */
const withoutFolders = (name: string) =>
  name.replace(/(?<=^|\s)(?:~|[a-z]:)?[/\\]\S*[/\\]\S*/gi, (path) =>
    isHomeFolder(resolvePath(path)) ? '~' : baseName(resolvePath(path)),
  );

/** Matches each name that a project goes by. The longest comes first, so that no part of it is left. */
const mentionOf = oncePer(({ name, checkouts }: Project): RegExp => {
  const folders = checkouts.map(({ folder }) => folder).filter((folder) => !isWorktree(folder));
  const repositories = checkouts.flatMap(({ remotes }) => remotes.flatMap(({ address }) => address ?? []));
  const names = [name, ...[...folders, ...repositories].map(baseName)].sort((a, b) => b.length - a.length);
  return new RegExp(names.map((each) => each.replace(/\W/g, '\\$&')).join('|'), 'gi');
});

export function disclosureOf(view: SessionView, own: Project | undefined, home: string, privacy: Privacy): Disclosure {
  const { details, hideProjects, as } = privacy;
  const person = as ?? view.person;
  const remote = hideProjects ? null : (own?.remote?.id ?? null);
  if (details) {
    const [name, prose] = [remembered(maskedName), remembered(maskSecrets)];
    const place = { project: name(view.project), projectName: name(own?.name ?? null), root: name(view.checkout) };
    const unmasked = { model: same, repository: same, address: same };
    return { person, ...place, remote, folder: name, path: name, name, branch: name, prose, ...unmasked };
  }

  const isHome = (folder: string) => isHomeFolder(folder) || folder === resolvePath(home);
  const ownName = !own || (isHome(own.folders[0]!) && own.choice?.name === undefined) ? null : own.name;
  const shownName = ownName !== null && hideProjects ? aliasOf(ownName) : ownName;
  const mention = ownName === shownName ? null : mentionOf(own!);
  const renamed = (text: string) => (mention ? text.replace(mention, shownName!) : text);
  // A worktree lies outside its repository's root.
  const roots = ownName === null ? [] : [view.checkout, view.cwd].filter((root) => root !== null);

  const project = shownName === null ? view.project && '~' : maskedName(shownName);
  const name = remembered((text) => maskedName(renamed(withoutFolders(text))));

  return {
    person,
    project,
    projectName: project,
    root: project,
    remote,
    folder: () => project,
    path: remembered((path) => {
      const root = roots.find((folder) => isWithin(path, folder) && !holdsHome(folder, home));
      return root === undefined ? obscured(path) : project! + maskedName(renamed(path.slice(root.length)));
    }),
    name,
    branch: name,
    model: remembered((model) => withoutFolders(model).replace(AWS_ACCOUNT, '')),
    repository: hideProjects ? remembered(hiddenRepository) : same,
    address: hideProjects ? () => null : same,
    prose: () => null,
  };
}

/** For a part of a session, which names no branch but those that its own calls were made on. */
export const withOnlyBranches = (shown: Disclosure, branches: ReadonlySet<string | null>): Disclosure => ({
  ...shown,
  branch: (branch) => (branches.has(branch) ? shown.branch(branch) : null),
});

/** A model can write anything where it should name a skill or a subagent, so several words count as prose. */
export const shownChoice = (name: string | null, shown: Disclosure): string | null =>
  name !== null && /\s/.test(name) ? shown.prose(name) : shown.name(name);

export const shownSubject = ({ role, subject }: ToolCallFact, shown: Disclosure): string | null =>
  role === 'skill' || role === 'subagent' ? shownChoice(subject, shown) : shown.name(subject);

/** The files that a tool was given as such, or that a command started with. */
function certainFiles(fact: Fact): readonly string[] {
  if (fact.type === 'change') return [fact.path];
  if (fact.type !== 'toolCall') return [];
  if (fact.role !== 'shell') return [...fact.reads, ...fact.writes];
  return fact.runs.filter((path) => baseName(path).toLowerCase() === fact.verb);
}

function doubtfulWords(fact: Fact): string[] {
  if (fact.type !== 'toolCall' || fact.role !== 'shell') return [];
  const operands = [...fact.reads, ...fact.writes].filter((path) => !looksLikeFile(path));
  return [...operands, ...fact.runs.filter((path) => !looksLikeScript(path))];
}

/** Also hashes each word of a shell command that doesn't look like a file, and that no other tool shows to be one. */
export function withoutShellWords(shown: Disclosure, facts: readonly Fact[]): Disclosure {
  const doubtful = new Set(facts.flatMap(doubtfulWords));
  for (const path of facts.flatMap(certainFiles)) doubtful.delete(path);
  return { ...shown, path: (path) => (path !== null && doubtful.has(path) ? hashed(path) : shown.path(path)) };
}

/** A script's verb is its file's name, so it shows no more than its path does. */
export function shownVerb({ verb, runs }: ToolCallFact, shown: Disclosure): string | null {
  const script = runs.find((path) => baseName(path).toLowerCase() === verb);
  return script === undefined ? shown.name(verb) : baseName(shown.path(script)!).toLowerCase();
}
