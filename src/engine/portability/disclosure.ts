// How much of a session's names and paths a table or an export shows.
import { isScratchFile, isTestFile } from '../../analysis/quality/file-kinds';
import { hashText } from '../../io/hash';
import type { ToolCallFact } from '../../model/facts';
import { baseName, isHomeFolder, isWithin, resolvePath } from '../../model/paths';
import { memoized } from '../memo';
import type { SessionView } from '../queries/sessions';

type Shown = (text: string | null) => string | null;

export interface Disclosure {
  readonly person: string;
  readonly project: string | null;
  /** Where the session ran. */
  readonly folder: Shown;
  readonly path: Shown;
  /** A tool, a command's verb, a skill or a branch. */
  readonly name: Shown;
  readonly model: Shown;
  /** Whatever may quote a prompt or a path: titles, openings, a finding's words. */
  readonly prose: Shown;
}

export interface Privacy {
  /** Keeps titles, openings, findings' words and whole paths. */
  readonly details?: boolean;
  readonly hideProjects?: boolean;
  /** In place of each session's own person. */
  readonly as?: string;
}

/** What is kept of a file's name outside the project: a conventional name such as `AGENTS.md`, or the extension. */
const TELLS_NOTHING = /^[A-Z]+\.md$|\.[a-z\d]{1,5}$/;
const AWS_ACCOUNT = /(?<=^arn:[^/]*:)\d{12}(?=:)/;
const ELSEWHERE = 'elsewhere';

const tagOf = (text: string) => hashText(text).toString(36).slice(-7);

/** From the name alone, so that a project has one alias in everybody's exports. */
export const aliasOf = (name: string): string => `project-${tagOf(name.toLowerCase())}`;

/**
 * Each folder becomes a tag, so that equal paths stay equal and a file stays in its folder.
 * Tests and scratch files stay such, since a session's outcome depends on that.
 */
function obscured(path: string): string {
  const root = isScratchFile(path) ? `/tmp/${ELSEWHERE}` : ELSEWHERE;
  if (isWithin(path, root)) return path;
  const names = path.split('/').filter(Boolean);
  const tags = names.map((_, i) => tagOf(names.slice(0, i + 1).join('/')));
  const kept = TELLS_NOTHING.exec(baseName(path))?.[0] ?? '';
  const ending = kept.startsWith('.') ? (isTestFile(path) ? `.test${kept}` : kept) : kept && `/${kept}`;
  return [root, ...tags].join('/') + ending;
}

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

export function disclosureOf(view: SessionView, home: string, { details, hideProjects, as }: Privacy): Disclosure {
  const person = as ?? view.person;
  if (details) return { person, project: view.project, folder: same, path: same, name: same, model: same, prose: same };

  const isHome = (folder: string) => isHomeFolder(folder) || folder === resolvePath(home);
  const ownName = view.project === null || isHome(view.project) ? null : baseName(view.project);
  const shownName = ownName !== null && hideProjects ? aliasOf(ownName) : ownName;
  const mention = ownName === shownName ? null : new RegExp(ownName!.replace(/\W/g, '\\$&'), 'gi');
  const renamed = (text: string) => (mention ? text.replace(mention, shownName!) : text);
  // A worktree lies outside its repository's root.
  const roots = ownName === null ? [] : [view.cwd, view.project].filter((root) => root !== null).reverse();

  const project = shownName ?? (view.project && '~');

  return {
    person,
    project,
    folder: () => project,
    path: remembered((path) => {
      const root = roots.find((folder) => isWithin(path, folder) && !isHome(folder));
      return root === undefined ? obscured(path) : shownName! + renamed(path.slice(root.length));
    }),
    name: remembered((name) => renamed(withoutFolders(name))),
    model: remembered((model) => withoutFolders(model).replace(AWS_ACCOUNT, '')),
    prose: () => null,
  };
}

/** A script's verb is its file's name, so it shows no more than its path does. */
export function shownVerb({ verb, runs }: ToolCallFact, shown: Disclosure): string | null {
  const script = runs.find((path) => baseName(path).toLowerCase() === verb);
  return script === undefined ? shown.name(verb) : baseName(shown.path(script)!).toLowerCase();
}
