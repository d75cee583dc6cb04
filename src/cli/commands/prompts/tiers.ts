import { plainLine } from '../../../format/text';
import { API_PRICES_NOTE, formatCost, formatDerived, UNKNOWN } from '../../../format/units';
import type { TierRow } from '../../../prompts/queries/tiers';
import { formatAnswer, formatCluster } from '../../../reports/prompts';
import { csvOf, answering, type Register } from '../../command';
import { bold, countColumn, dim, page, table, textColumn, type Column } from '../../table';
import { idPrefix, NAMING_FIELDS, namingColumns } from './columns';
import { NOT_JUDGED, unjudgedNote } from './verdicts';

const COLUMNS: Column<TierRow>[] = [
  textColumn('Tier', ({ judgement }) => formatAnswer(judgement, 'tier')),
  textColumn("Tier's model", ({ tierModel }) => tierModel ?? UNKNOWN),
  countColumn('Requests', 'requests'),
  countColumn('Heavier', 'heavier'),
  { title: 'Saving', show: (row) => formatDerived(row, row.savingUsd) },
  countColumn('Lighter', 'lighter'),
];

const switchText = (row: TierRow) =>
  row.switch &&
  [
    plainLine(`${idPrefix(row.fingerprint)} ${formatCluster(row)}`),
    `  ${bold(plainLine(row.switch.line))}  ${dim(plainLine(row.switch.where))}`,
  ].join('\n');

export const tiers: Register = (group) =>
  group
    .command('tiers')
    .description('where a cheaper model would do, for how many dollars, and how to switch')
    .action(
      answering(async ({ ask, filter }) => {
        const answer = await ask('promptTiers', { filter });
        const { clusters: rows, savingUsd, unjudged } = answer;
        return {
          json: answer,
          csv: csvOf(
            [
              ...NAMING_FIELDS,
              'tier',
              'tierModel',
              'requests',
              'costUsd',
              'heavier',
              'savingUsd',
              'lighter',
              'line',
              'file',
            ],
            rows.map((row) => ({ ...row, line: row.switch?.line ?? null, file: row.switch?.file ?? null })),
          ),
          text: () =>
            rows.length === 0
              ? NOT_JUDGED
              : page(
                  table<TierRow>([...namingColumns(rows), ...COLUMNS], rows),
                  savingUsd !== null &&
                    bold(`On their tiers' models, the same tokens would have cost ${formatCost(answer.saving)} less.`),
                  ...rows.map(switchText),
                  unjudgedNote(unjudged),
                  dim(`Lighter requests ran on a weaker model than the judges advise. ${API_PRICES_NOTE}`),
                ),
        };
      }),
    );
