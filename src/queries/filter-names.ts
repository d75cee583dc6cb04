// People type a name in any case, a folder with its last slash, and a model without its date.
import { nearest } from '../model/nearest';
import { baseName, resolvePath } from '../model/paths';
import type { TotalsHistory } from './history';
import { memoized, oncePer } from '../model/memo';
import { RequestError } from '../model/request-error';
import type { Rollups, SelectedTotals } from '../rollups';

const NAMED = ['agent', 'person', 'project', 'model', 'branch'] as const;
const MOST_NEAREST = 3;

export type Named = (typeof NAMED)[number];

/** The part of a filter that holds names. */
type NamedFilter = Readonly<Partial<Record<Named, string>>> & { readonly folders?: readonly string[] };

const loose = (name: string) => name.toLowerCase().replace(/(?<=.)[/\\]+$/, '');
const isPath = (project: string) => /[/\\]./.test(project);
const undated = (model: string) => loose(model).replace(/[-@](?:\d{8}|\d{4}-\d\d-\d\d)(?=$|[-:[])/, '');

/** Empty stands for no project, or no branch. */
function valuesIn(sessions: Iterable<SelectedTotals>, name: Exclude<Named, 'person'> | 'home'): string[] {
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
  const valuesOf = allValuesIn(history.rollups);
  return name === 'person' ? valuesOf('home').map((home) => history.personOf(home)) : valuesOf(name);
}

/** The ways in which a known value can be the typed one, strictest first. */
function testsFor(name: Named, typed: string): ((known: string) => boolean)[] {
  const spelling = name === 'project' && typed !== '' ? resolvePath(typed) || typed : typed;
  const namesOf = (known: string) => (name === 'project' ? [known, baseName(known)] : [known]);
  const forms = [(text: string) => text, loose, ...(name === 'model' ? [undated] : [])];
  return forms.map((form) => (known) => namesOf(known).some((text) => form(text) === form(spelling)));
}

/** The values in history that a typed one stands for. All history decides, so no other filter changes its meaning. */
export function valuesMeant(history: TotalsHistory, name: Named, typed: string): string[] {
  const known = knownValues(history, name);
  const test = testsFor(name, typed).find((isMeant) => known.some(isMeant));
  return test ? known.filter(test) : [];
}

/** For what cannot be undone: a name that is gone must not stand for one like it. A project's short name may. */
export function requireExactNames(history: TotalsHistory, filter: NamedFilter): void {
  for (const name of NAMED) {
    const typed = filter[name];
    if (!typed || (name === 'project' && !isPath(typed))) continue;
    const meant = valuesMeant(history, name, typed);
    const [isExact] = testsFor(name, typed);
    if (meant.length > 0 && !meant.some(isExact!))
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
    return name === 'person'
      ? valuesIn(sessions, 'home').map((home) => history.personOf(home))
      : valuesIn(sessions, name);
  }
  const all = NAMED.flatMap((name) => {
    const typed = filter[name];
    if (!typed) return [];
    const visible = visibleValues(name).filter(Boolean);
    if (valuesMeant(history, name, typed).some((value) => visible.includes(value))) return [];
    const isShort = name === 'project' && !isPath(typed);
    return { name, typed, nearest: nearest(typed, isShort ? visible.map(baseName) : visible, MOST_NEAREST) };
  });
  // In a project that isn't there, nothing else is either.
  const project = all.find(({ name }) => name === 'project');
  return project ? [project] : all;
}
