import type { AnswerOf } from '../../../engine/requests';
import { plainLine } from '../../../format/text';
import { formatCost, plural } from '../../../format/units';
import type { ClusterView } from '../../../prompts/queries/clusters';
import type { Figures } from '../../../prompts/requests';
import { caveatsOf, formatAnswer, formatCluster, formatModels, FORMER_NOTE, QUESTIONS } from '../../../reports/prompts';
import { csvOf, answering, type Register } from '../../command';
import { bold, COST_COLUMN, countColumn, dim, page, table, textColumn, type Column } from '../../table';
import { NAMING_FIELDS, namingColumns } from './columns';

const FIGURES: Column<Figures>[] = [
  countColumn('Requests', 'requests'),
  countColumn('Paired', 'paired'),
  COST_COLUMN,
  textColumn('Models', formatModels, 44),
];

const quoted = (title: string, text: string) =>
  [bold(title), ...text.split(/\r?\n/).map((line) => `  ${plainLine(line)}`.trimEnd())].join('\n');

function clusterText({ cluster, isFormer, exemplar, days }: AnswerOf<'promptCluster'>): string {
  const { fingerprint, person, agentName, requests, excluded, judgement } = cluster;
  const facts = [fingerprint, person, agentName, plural(requests, 'request'), formatCost(cluster)];
  return page(
    `${bold(plainLine(formatCluster(cluster)))}\n${plainLine(facts.join(' · '))}`,
    isFormer && FORMER_NOTE,
    excluded && 'It is on the exclusion list, and never sent to a judge.',
    judgement &&
      [
        QUESTIONS.map(([question, label]) => `${label}: ${formatAnswer(judgement, question)}`).join(' · '),
        ...judgement.verdicts.map(({ judge, reason }) => plainLine(`${judge}: ${reason}`)),
      ].join('\n'),
    table<(typeof days)[number]>([textColumn('Day', ({ day }) => day), ...FIGURES], days),
    exemplar.instructions !== null && quoted('Instructions', exemplar.instructions),
    ...exemplar.prompts.map((prompt, i) => quoted(`Prompt ${i + 1}`, prompt)),
    exemplar.prompts.length === 0 && 'Its logs have no prompt text, or were gone before any was picked.',
  );
}

export const clusters: Register = (group) => {
  group
    .command('build')
    .description('bring the clusters up to date, as the other commands do on their own')
    .option('--rebuild', 'build them again from scratch; verdicts are kept, and so are exemplars whose logs are gone')
    .action(
      answering(async ({ ask }, { rebuild }: { rebuild?: boolean }) => {
        const built = await ask('promptBuild', { rebuild });
        const since = built.since === null ? '' : ` since ${built.since}`;
        const lines = [
          `${plural(built.requests, 'request')}${since}, in ${plural(built.clusters, 'cluster')}.`,
          `Built ${plural(built.daysBuilt, 'day')}, picked ${plural(built.exemplarsPicked, 'exemplar')} and dropped ${plural(built.clustersDropped, 'cluster')}.`,
          built.file === null ? 'Nothing was stored: that takes --store.' : `They are in ${built.file}.`,
          ...caveatsOf({ retainedSince: null, damaged: built.damaged }),
        ];
        return { json: built, text: () => page(lines.join('\n')) };
      }),
    );

  group
    .command('clusters')
    .description('the kinds of work, most expensive first')
    .action(
      answering(async ({ ask, filter }) => {
        const answer = await ask('promptClusters', { filter });
        const rows = answer.clusters;
        return {
          json: answer,
          csv: csvOf(
            [...NAMING_FIELDS, 'requests', 'paired', 'calls', 'costUsd', 'unpricedCalls', 'models'],
            rows.map((row) => ({ ...row, models: formatModels(row) })),
          ),
          text: () =>
            page(
              rows.length === 0
                ? 'No clusters in this selection.'
                : table<ClusterView>([...namingColumns(rows), ...FIGURES], rows),
              ...caveatsOf(answer),
              rows.length > 0 && dim('Next: `turnmeter prompts show CLUSTER`, or `turnmeter prompts judge`.'),
            ),
        };
      }),
    );

  group
    .command('show')
    .description('one cluster, with its exemplar')
    .argument('<fingerprint>', "a cluster's fingerprint, or its first characters")
    .action(
      answering(async ({ ask, filter }, _, fingerprint) => {
        const answer = await ask('promptCluster', { filter, fingerprint: fingerprint! });
        return { json: answer, text: () => clusterText(answer) };
      }),
    );
};
