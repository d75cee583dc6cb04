// Merging, splitting and renaming projects, from a project's row in the Usage view or from the Command Palette.
import * as vscode from 'vscode';
import { nameRefusal } from '../format/projects';
import { dotted, listOf } from '../format/text';
import { formatCost, plural } from '../format/units';
import type { ListedProject, ProjectList } from '../queries/projects/list';
import { registerOwnDataCommands } from './commands';
import type { Connection } from './connection';
import { askText, pickMany, pickOne } from './dialogs';
import { literal } from './literal';
import { inform } from './notices';
import type { Row } from './trees/row-tree';

const itemOf = (project: ListedProject, note: string | false = false) => ({
  label: literal(project.label),
  description: dotted(plural(project.sessions, 'session'), formatCost(project), note),
  detail: literal(dotted(project.key, project.address)),
  project,
});

/** The project of the row that the command came from, else one that the user picks. */
async function projectFor(row: Row | undefined, items: ReturnType<typeof itemOf>[], placeHolder: string) {
  const given = items.find(({ project }) => project.key === row?.filter?.project);
  return (given ?? (await pickOne(items, { placeHolder, matchOnDetail: true })))?.project;
}

const namesakesOf = ({ suggestions }: ProjectList, { key }: ListedProject) =>
  suggestions.find(({ projects }) => projects.includes(key))?.projects ?? [];

/** Those that are suggested come first, say why, and are ticked in a list of checkboxes. */
function itemsFor(projects: readonly ListedProject[], isSuggested: (project: ListedProject) => boolean) {
  const ranked = projects.toSorted((a, b) => Number(isSuggested(b)) - Number(isSuggested(a)));
  return ranked.map((project) => ({
    ...itemOf(project, isSuggested(project) && 'suggested: same name'),
    picked: isSuggested(project),
  }));
}

async function merge({ ask }: Connection, row: Row | undefined) {
  const list = await ask('projects', {});
  if (list.projects.length < 2) return void inform('History holds fewer than two projects.');
  const firsts = itemsFor(list.projects, (project) => namesakesOf(list, project).length > 0);
  const first = await projectFor(row, firsts, 'Choose the project to merge others into');
  if (!first) return undefined;
  const others = list.projects.filter((project) => project !== first);
  const picked = await pickMany(
    itemsFor(others, ({ key }) => namesakesOf(list, first).includes(key)),
    { placeHolder: `Choose the projects that are part of ${first.label}`, matchOnDetail: true },
  );
  if (!picked?.length) return undefined;
  // A main folder is one project's alone, where a bare name can stand for several.
  const projects = [first, ...picked.map(({ project }) => project)].map(({ checkouts }) => checkouts[0]!.id);
  return ask('mergeProjects', { projects });
}

async function split({ ask }: Connection, row: Row | undefined) {
  const { projects } = await ask('projects', {});
  const joined = projects.filter(({ checkouts }) => checkouts.length > 1);
  const given = row?.filter?.project;
  if (given !== undefined && !joined.some(({ key }) => key === given))
    return void inform('That project has only one folder.');
  if (joined.length === 0) return void inform('No project has several folders.');
  const project = await projectFor(
    row,
    joined.map((each) => itemOf(each)),
    'Choose the project to split',
  );
  if (!project) return undefined;
  const picked = await pickMany(
    project.checkouts.map(({ id, sessions }) => ({ label: literal(id), description: plural(sessions, 'session'), id })),
    { placeHolder: `Choose the folders that are not part of ${project.label}` },
  );
  return picked?.length ? ask('splitProject', { checkouts: picked.map(({ id }) => id) }) : undefined;
}

async function rename({ ask }: Connection, row: Row | undefined) {
  const { projects } = await ask('projects', {});
  if (projects.length === 0) return void inform('History holds no project.');
  const project = await projectFor(
    row,
    projects.map((each) => itemOf(each)),
    'Choose the project to rename',
  );
  if (!project) return undefined;
  const name = await askText({
    title: `Rename ${project.label}`,
    prompt: "Leave it empty to use the folder's name.",
    value: project.name,
    validateInput: (text) => literal(nameRefusal(text, project, projects) ?? ''),
  });
  return name === undefined ? undefined : ask('renameProject', { project: project.key, name });
}

export function registerProjects(connection: Connection): vscode.Disposable {
  const changing = (change: typeof rename, outcome: string) => async (row?: Row) => {
    const answer = await change(connection, row);
    if (!answer) return;
    connection.announceChange();
    inform(`${outcome} ${listOf(answer.labels)}.`);
  };
  return registerOwnDataCommands(connection, {
    mergeProjects: changing(merge, 'Merged into'),
    splitProject: changing(split, 'Split into'),
    renameProject: changing(rename, 'It is now called'),
  });
}
