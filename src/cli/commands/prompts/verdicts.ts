import { plainLine } from '../../../format/text';
import { plural, UNKNOWN } from '../../../format/units';
import { distinct } from '../../../model/collections';
import type { ClusterView } from '../../../prompts/queries/clusters';
import {
  formatAnswer,
  formatCluster,
  FORMER_NOTE,
  FORMER_TITLE,
  QUESTIONS,
  SPLIT_NOTE,
} from '../../../reports/prompts';
import { csvOf, answering, type Register } from '../../command';
import { bold, COST_COLUMN, dim, page, table, textColumn, type Column } from '../../table';
import { idPrefix, NAMING_FIELDS, namingColumns } from './columns';

export const NOT_JUDGED =
  'No cluster in this selection has a verdict. `turnmeter prompts judge` shows how to get them.\n';

export const unjudgedNote = (count: number): string | false =>
  count > 0 && `${plural(count, 'more cluster has', 'more clusters have')} no verdict.`;

const judgedAmong = (clusters: readonly ClusterView[], isFormer: boolean) =>
  clusters.flatMap(({ judgement, ...cluster }) => (judgement ? { ...cluster, ...judgement, isFormer } : []));

export const verdicts: Register = (group) =>
  group
    .command('verdicts')
    .description("the judges' consensus on each cluster")
    .option('--compare', "set the judges' answers side by side")
    .option('--reasons', "add each judge's reason")
    .action(
      answering(async ({ ask, filter }, { compare, reasons }: { compare?: boolean; reasons?: boolean }) => {
        const { clusters, former } = await ask('promptClusters', { filter });
        const [present, earlier] = [judgedAmong(clusters, false), judgedAmong(former, true)];
        const rows = [...present, ...earlier];
        type Row = (typeof rows)[number];

        const answersOf = (judge: string) =>
          textColumn<Row>(plainLine(judge), (row) => {
            const verdict = row.verdicts.find((each) => each.judge === judge);
            return verdict ? QUESTIONS.map(([question]) => verdict[question]).join(' / ') : UNKNOWN;
          });
        const columns: Column<Row>[] = [
          ...namingColumns(rows),
          COST_COLUMN,
          { title: 'Judges', show: ({ judges }) => String(judges) },
          ...QUESTIONS.map(([question, label]) => textColumn<Row>(label, (row) => formatAnswer(row, question))),
          ...(compare ? distinct(rows.flatMap((row) => row.verdicts.map(({ judge }) => judge))).map(answersOf) : []),
        ];
        // An earlier cluster's cost is in the present ones.
        const withoutCost = columns.filter((column) => column !== COST_COLUMN);
        const reasonsOf = (row: Row) =>
          [
            bold(plainLine(`${idPrefix(row.fingerprint)} ${formatCluster(row)}`)),
            ...row.verdicts.map(({ judge, reason }) => `  ${plainLine(`${judge}: ${reason}`)}`),
          ].join('\n');

        return {
          json: { clusters: rows },
          csv: csvOf(
            [...NAMING_FIELDS, 'costUsd', 'judges', 'inScope', 'tier', 'activity', 'split', 'isFormer'],
            rows.map((row) => ({ ...row, split: row.split.join(' ') })),
          ),
          text: () =>
            rows.length === 0
              ? NOT_JUDGED
              : page(
                  present.length > 0 && table(columns, present),
                  earlier.length > 0 && `${bold(FORMER_TITLE)}\n${dim(FORMER_NOTE)}\n${table(withoutCost, earlier)}`,
                  rows.some(({ split }) => split.length > 0) && dim(SPLIT_NOTE),
                  ...(reasons ? rows.map(reasonsOf) : []),
                  unjudgedNote(clusters.length - present.length),
                ),
        };
      }),
    );
