// People type a name in any case, a folder with its last slash, and a model without its date.
import { nearest } from '../model/nearest';
import { baseName, resolvePath } from '../model/paths';
import type { TotalsHistory } from './history';
import type { Project } from './projects';
import { memoized, oncePer } from '../model/memo';
import { NO_PULL_REQUEST } from '../model/pull-requests';
import { keysMeant, keysNamedIn } from './pull-requests';
import { RequestError } from '../model/request-error';
import type { Rollups, SelectedTotals } from '../rollups';

const NAMED = ['agent', 'person', 'project', 'model', 'branch', 'pr'] as const;
const MOST_NEAREST = 3;

export type Named = (typeof NAMED)[number];

/** The part of a filter that holds names. */
type NamedFilter = Readonly<Partial<Record<Named, string>>> & { readonly folders?: readonly string[] };

const loose = (name: string) => name.toLowerCase().replace(/(?<=.)[/\\]+$/, '');
const isPath = (project: string) => /[/\\]./.test(project);
const undated = (model: string) => loose(model).replace(/[-@](?:\d{8}|\d{4}-\d\d-\d\d)(?=$|[-:[])/, '');

/** Empty stands for no project, or no branch. */
function valuesIn(sessions: Iterable<SelectedTotals>, name: Exclude<Named, 'person' | 'pr'> | 'home'): string[] {
  const values = new Set<string>();
  for (const { origin, columns, buckets } of sessions) {
    if (name !== 'model' && name !== 'branch') values.add(origin[name] ?? '');
    else for (const bucket of buckets) values.add(columns.buckets.items[name].at(bucket) ?? '');
  }
  return [...values];
}

const allValuesIn = oncePer((rollups: Rollups<SelectedTotals>) =>
  memoized((name: Parameters<typeof valuesIn>[1]) => valuesIn(rollups.values(), name)),
);

function knownValues(history: TotalsHistory, name: Named): string[] {
  if (name === 'agent') return history.agents.map(({ id }) => id);
  if (name === 'pr') return history.pullRequests.all.map(({ key }) => key);
  const valuesOf = allValuesIn(history.rollups);
  return name === 'person' ? valuesOf('home').map((home) => history.personOf(home)) : valuesOf(name);
}

/** What a project answers to, in the order in which they are tried: itself, a clone of it, and a clone's name. */
const PROJECT_NAMES: readonly ((project: Project) => readonly string[])[] = [
  ({ key, label, name }) => [key, label, name],
  ({ aliases, checkouts }) => [
    ...aliases,
    ...checkouts.flatMap(({ remotes }) => remotes.flatMap(({ address }) => address ?? [])),
  ],
  ({ folders }) => folders.map(baseName),
];

const exact = (text: string) => text;

function projectsMeant({ projects }: TotalsHistory, typed: string, forms: readonly (typeof exact)[]): string[] {
  const spellings = [typed, resolvePath(typed)];
  for (const form of forms) {
    const isMeant = (name: string) => spellings.some((spelling) => form(spelling) === form(name));
    for (const namesOf of PROJECT_NAMES) {
      const meant = projects.all.filter((project) => namesOf(project).some(isMeant));
      if (meant.length > 0) return meant.map(({ key }) => key);
    }
  }
  return [];
}

/** `forms` are the ways in which a known value can be the typed one, strictest first. */
function meantAs(history: TotalsHistory, name: Named, typed: string, forms: readonly (typeof exact)[]): string[] {
  if (name === 'project' && typed !== '') return projectsMeant(history, typed, forms);
  const known = knownValues(history, name);
  const matches = forms.map((form) => known.filter((value) => form(value) === form(typed)));
  return matches.find(({ length }) => length > 0) ?? [];
}

/** The values in history that a typed one stands for. All history decides, so no other filter changes its meaning. */
export const valuesMeant = (history: TotalsHistory, name: Named, typed: string): string[] =>
  name === 'pr'
    ? keysMeant(history.pullRequests, typed)
    : meantAs(history, name, typed, [exact, loose, ...(name === 'model' ? [undated] : [])]);

/** For what cannot be undone: a name that is gone must not stand for one like it. A project's short name may. */
export function requireExactNames(history: TotalsHistory, filter: NamedFilter): void {
  for (const name of NAMED) {
    const typed = filter[name];
    if (!typed || (name === 'project' && !isPath(typed))) continue;
    const meant = valuesMeant(history, name, typed);
    if (meant.length > 0 && meantAs(history, name, typed, [exact]).length === 0)
      throw new RequestError(`This takes exact names. History has no ${name} "${typed}", but it has "${meant[0]}".`);
  }
}

export interface Unmatched {
  readonly name: Named;
  readonly typed: string;
  /** Best first. */
  readonly nearest: readonly string[];
}

/** A filter's names that match nothing. Models, branches and people are looked for only in its project and folders. */
export function unmatched(history: TotalsHistory, { filter }: { filter: NamedFilter }): Unmatched[] {
  function visibleValues(name: Named): string[] {
    if (name === 'agent' || name === 'project') return knownValues(history, name);
    const projects = filter.project === undefined ? null : valuesMeant(history, 'project', filter.project);
    const isInFolders = filter.folders ? history.workspaceTest(filter.folders) : () => true;
    const isVisible = memoized(
      (project: string | null) => (!projects || projects.includes(project ?? '')) && isInFolders(project),
    );
    const sessions = [...history.rollups.values()].filter(({ origin }) => isVisible(origin.project));
    if (name === 'pr') return [NO_PULL_REQUEST, ...keysNamedIn(history.pullRequests, sessions)];
    return name === 'person'
      ? valuesIn(sessions, 'home').map((home) => history.personOf(home))
      : valuesIn(sessions, name);
  }
  const shortName = (key: string) => history.projects.get(key)!.name;
  const all = NAMED.flatMap((name) => {
    const typed = filter[name];
    if (!typed) return [];
    const visible = visibleValues(name).filter(Boolean);
    if (valuesMeant(history, name, typed).some((value) => visible.includes(value))) return [];
    const isShort = name === 'project' && !isPath(typed);
    return { name, typed, nearest: nearest(typed, isShort ? visible.map(shortName) : visible, MOST_NEAREST) };
  });
  // In a project that isn't there, nothing else is either.
  const project = all.find(({ name }) => name === 'project');
  return project ? [project] : all;
}
