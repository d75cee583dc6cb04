import { listOf, plainLine } from '../../format/text';
import { API_PRICES_NOTE, formatCount } from '../../format/units';
import type { ListedProject, ProjectList } from '../../queries/projects/list';
import { answering, csvOf, type Output, type Register } from '../command';
import { filterOf } from '../options';
import { COST_COLUMN, countColumn, footnote, NOTHING_FOUND, page, table, textColumn, type Column } from '../table';

const COLUMNS: Column<ListedProject>[] = [
  textColumn('Project', ({ label }) => label),
  countColumn('Sessions', 'sessions'),
  COST_COLUMN,
  { title: 'Folders', show: ({ checkouts }) => formatCount(checkouts.length) },
  textColumn('Repository', ({ address, key }) => address ?? key),
];

const lines = (title: string, items: readonly string[]) =>
  items.length > 0 && [title, ...items.map((item) => `  ${plainLine(item)}`)].join('\n');

function listText({ projects, suggestions }: ProjectList): string {
  if (projects.length === 0) return NOTHING_FOUND;
  const foldersOf = ({ label, checkouts }: ListedProject) =>
    lines(
      plainLine(`Folders of ${label}:`),
      checkouts.map(({ id }) => id),
    );
  return page(
    table(COLUMNS, projects),
    ...projects.filter(({ checkouts }) => checkouts.length > 1).map(foldersOf),
    lines(
      'These share only a name. If they are one repository, join them with `turnmeter projects merge NAME`:',
      suggestions.map(({ name, projects: keys }) => `${name}: ${keys.join(', ')}`),
    ),
    footnote(API_PRICES_NOTE),
  );
}

const outcome = (verb: string, answer: { labels: string[] }): Output => ({
  json: answer,
  text: () => page(plainLine(`${verb} ${listOf(answer.labels)}.`)),
});

/** `.` stands for the current folder, as it does in `--project`. */
const named = (project: string) => filterOf({ project }).project!;
const TOTALS_ONLY = { totalsOnly: true };

export const projectsCommand: Register = (program) => {
  const group = program
    .command('projects')
    .description('each project with its folders, and the merges that are worth a look')
    .action(
      answering(async ({ ask, filter }) => {
        const list = await ask('projects', { filter });
        const csv = csvOf(['key', 'name', 'label', 'address', 'sessions', 'calls', 'costUsd'], list.projects);
        return { json: list, csv, text: () => listText(list) };
      }, TOTALS_ONLY),
    );
  const merge = group
    .command('merge <project...>')
    .description('make these projects one, in all history; a name stands for all projects that have it')
    .action(
      answering(
        async ({ ask }) => outcome('Merged into', await ask('mergeProjects', { projects: merge.args.map(named) })),
        TOTALS_ONLY,
      ),
    );
  const split = group
    .command('split <folder...>')
    .description('take these folders out of their project, and make them one of their own')
    .action(
      answering(
        async ({ ask }) => outcome('Split into', await ask('splitProject', { checkouts: split.args.map(named) })),
        TOTALS_ONLY,
      ),
    );
  group
    .command('rename <project> [name]')
    .description("give a project a name, or without one, its folder's name again")
    .action(
      answering(
        async ({ ask }, _, project, name) =>
          outcome('It is now called', await ask('renameProject', { project: named(project!), name })),
        TOTALS_ONLY,
      ),
    );
};
