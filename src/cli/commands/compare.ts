import { plainLine } from '../../format/text';
import { API_PRICES_NOTE, UNKNOWN } from '../../format/units';
import type { Comparison, ModelRow } from '../../queries/quality/compare';
import {
  ACTIVITY_FIGURES,
  FEWEST_TURNS,
  formatRepricing,
  isThin,
  MODEL_FIGURES,
  NO_CONTEST,
  type ModelFigure,
} from '../../reports/comparison';
import { COMPARISON_NOTE, formatActivity, formatContest, formatModel } from '../../reports/quality';
import { csvOf, answering, type Register } from '../command';
import { dim, NOTHING_FOUND, page, table, textColumn, type Column } from '../table';

interface Options {
  readonly byActivity?: boolean;
  readonly acrossAgents?: boolean;
  readonly reprice?: string;
}

const columnOf = (figure: ModelFigure): Column<ModelRow> => ({
  title: `${figure.label} `,
  show: (row) => figure.show(row) + (isThin(figure, row) ? '*' : ' '),
});

const FIELDS = [
  'agent',
  'model',
  'activity',
  ...(Object.keys(MODEL_FIGURES) as (keyof typeof MODEL_FIGURES)[]),
  'editTurns',
  'oneShotTurns',
  'unpricedCalls',
] as const;

function comparisonText({ models, activities, contests }: Comparison, { byActivity, acrossAgents, reprice }: Options) {
  const names: (Column<ModelRow> | false | undefined)[] = [
    byActivity && textColumn('Activity', ({ activity }) => formatActivity(activity)),
    textColumn('Model', formatModel, 32),
    !acrossAgents && textColumn('Agent', ({ agentName }) => agentName ?? UNKNOWN),
  ];
  const figures = Object.values(byActivity ? ACTIVITY_FIGURES : MODEL_FIGURES).map(columnOf);
  const repricings = reprice === undefined ? [] : models.flatMap((row) => formatRepricing(row, reprice) ?? []);
  return page(
    table([...names.filter((column) => !!column), ...figures], byActivity ? activities : models),
    contests.map(formatContest).map(plainLine).join('\n') || NO_CONTEST,
    repricings.map(plainLine).join('\n'),
    dim(`* From fewer than ${FEWEST_TURNS} turns. ${COMPARISON_NOTE} ${API_PRICES_NOTE}`),
  );
}

export const compareCommand: Register = (program) =>
  program
    .command('compare')
    .description("each model's cost per turn and one-shot rate")
    .option('--by-activity', 'a row for each activity of each model')
    .option('--across-agents', "add up a model's turns in all agents")
    .option('--reprice <model>', "also put the same tokens at this model's prices")
    .action(
      answering(async ({ ask, filter }, options: Options) => {
        const answer = await ask('compare', { filter, acrossAgents: options.acrossAgents, repriceAs: options.reprice });
        const rows = options.byActivity ? answer.activities : answer.models;
        return {
          json: answer,
          csv: csvOf(
            [...FIELDS, 'repricedUsd', 'modelCostUsd'],
            rows.map((row) => ({
              ...row,
              repricedUsd: row.repriced?.thereUsd ?? null,
              modelCostUsd: row.modelCost?.costUsd ?? null,
            })),
          ),
          text: () => (answer.models.length === 0 ? NOTHING_FOUND : comparisonText(answer, options)),
        };
      }),
    );
