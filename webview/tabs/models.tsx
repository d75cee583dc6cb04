import type { Repriced } from '../../src/analysis/quality/repricing';
import { distinct } from '../../src/model/collections';
import { noCost, type Cost } from '../../src/model/cost';
import type { ModelRow } from '../../src/queries/quality/compare';
import type { Filter } from '../../src/queries/selection';
import {
  ACTIVITY_FIGURES,
  costHere,
  formatBasis,
  isThin,
  MODEL_FIGURES,
  NO_CONTEST,
  THIN_NOTE,
  type ModelFigure,
} from '../../src/reports/comparison';
import { COMPARISON_NOTE, formatActivity, formatContest, formatModel } from '../../src/reports/quality';
import { Link, Select } from '../components/controls';
import { NoSessions } from '../components/empty';
import { CostFigure, Figure } from '../components/figures';
import { Pending, Section } from '../components/layout';
import { Table, type Column } from '../components/table';
import { useQuery } from '../queries';
import { savedSignal, useSignal } from '../state';
import { showSessions } from './sessions';

const pooled = savedSignal('across agents', false);
const repricedAs = savedSignal<string | undefined>('reprice', undefined);

const POOLING = [
  { value: false, label: 'Agents apart' },
  { value: true, label: 'Agents together' },
];

const keyOf = ({ agent, model, activity }: ModelRow) => `${agent} ${model} ${activity}`;

/** Only a row with all of a model's cost is a link, as no filter selects the sessions behind any other figure. */
function ModelName({ row, isLink }: { row: ModelRow; isLink: boolean }) {
  const { agent, agentName, model } = row;
  return (
    <>
      {isLink && model !== null ? (
        <Link
          title={`Show the sessions behind ${model}`}
          onClick={() => showSessions({ ...(agent && { agent }), model })}
        >
          {model}
        </Link>
      ) : (
        formatModel(row)
      )}
      {agentName && <small class="muted below">{agentName}</small>}
    </>
  );
}

const Cell = ({ figure, row }: { figure: ModelFigure; row: ModelRow }) => (
  <span class={isThin(figure, row) ? 'thin' : undefined} title={formatBasis(figure, row)}>
    <Figure text={figure.show(row)} caveat={figure.caveat(row)} />
  </span>
);

const modelColumn = (isLink: boolean): Column<ModelRow> => ({
  id: 'model',
  label: 'Model',
  type: 'name',
  value: (row) => formatModel(row) + (row.agentName ? ` (${row.agentName})` : ''),
  show: (row) => <ModelName row={row} isLink={isLink} />,
});

const figureColumns = (figures: Record<string, ModelFigure>) =>
  Object.entries(figures).map(([id, figure]): Column<ModelRow> => ({
    id,
    label: figure.label,
    type: 'figure',
    value: figure.value,
    show: (row) => <Cell figure={figure} row={row} />,
  }));

const ACTIVITY: Column<ModelRow> = { id: 'activity', label: 'Activity', value: (row) => formatActivity(row.activity) };

const MODEL_COLUMNS = [modelColumn(true), ...figureColumns(MODEL_FIGURES)];
const ACTIVITY_COLUMNS = [ACTIVITY, modelColumn(false), ...figureColumns(ACTIVITY_FIGURES)];

const repriced = (id: string, label: string, costOf: (repriced: Repriced) => Cost): Column<ModelRow> => ({
  id,
  label,
  type: 'figure',
  value: (row) => costOf(row.repriced!).costUsd,
  show: (row) => <CostFigure cost={costOf(row.repriced!)} />,
});

const REPRICED_COLUMNS = [
  modelColumn(false),
  repriced('hereUsd', 'Actual cost', costHere),
  repriced('thereUsd', 'Would cost', ({ thereUsd }) => ({ ...noCost(), costUsd: thereUsd })),
];

/** Asks apart from the other tables, so that a model with no price spoils only this one. */
function Repricing({ filter, acrossAgents, models }: { filter: Filter; acrossAgents: boolean; models: string[] }) {
  const chosen = useSignal(repricedAs);
  // The usual question is what the most expensive model's work would have cost on the next one.
  const repriceAs = models.find((model) => model === chosen) ?? models[1] ?? models[0]!;
  const { answer, error } = useQuery('compare', { filter, acrossAgents, repriceAs });
  const options = models.map((model) => ({ value: model, label: model }));
  return (
    <Table
      name="repricing"
      title="At another model's prices"
      tools={<Select label="Price as" options={options} value={repriceAs} onChange={repricedAs.set} />}
      columns={REPRICED_COLUMNS}
      rows={answer?.models.filter((row) => row.model !== repriceAs && row.repriced!.thereUsd !== null) ?? []}
      firstRows={3}
      keyOf={keyOf}
      empty={error ?? (answer ? 'No other model has tokens to price.' : 'Loading…')}
      note={`This holds only if ${repriceAs} needed the same tokens. Both columns cover a model's calls in its own turns, without subagents on other models.`}
    />
  );
}

export function ModelsTab({ filter }: { filter: Filter }) {
  const acrossAgents = useSignal(pooled);
  const { answer, error } = useQuery('compare', { filter, acrossAgents });
  const choices = useQuery('choices', {}).answer?.model ?? [];
  if (!answer) return <Pending error={error} />;
  const { models, activities, contests } = answer;
  if (models.length === 0) return <NoSessions filter={filter} />;
  const priced = models.flatMap(({ model, modelCost }) => (model !== null && modelCost!.costUsd !== null ? model : []));
  const targets = distinct([...priced, ...choices.map(({ key }) => key)]);

  return (
    <div class="models">
      <Table
        name="models"
        title="Models"
        tools={<Select label="Agents apart or together" options={POOLING} value={acrossAgents} onChange={pooled.set} />}
        columns={MODEL_COLUMNS}
        rows={models}
        firstRows={8}
        keyOf={keyOf}
      >
        <p class="muted">
          A turn is a prompt and all that was done for it, so it can hold many of the Prompts tab's requests: one more
          for each prompt to a subagent. One-shot turns edited files with no retry. Cost counts every selected call to
          the model. The other figures count whole turns, with their subagents on any model. {THIN_NOTE}
        </p>
      </Table>
      <div class="pair">
        <Section title="Is one better?">
          <ul class="sentences">
            {contests.length === 0 && <li>{NO_CONTEST}</li>}
            {contests.map((contest) => (
              <li key={keyOf(contest.second)}>{formatContest(contest)}</li>
            ))}
          </ul>
          <p class="muted">{COMPARISON_NOTE}</p>
        </Section>
        {priced.length > 0 && <Repricing filter={filter} acrossAgents={acrossAgents} models={targets} />}
      </div>
      <Table
        name="models-by-activity"
        title="By activity"
        columns={ACTIVITY_COLUMNS}
        rows={activities}
        firstRows={12}
        keyOf={keyOf}
        empty="These logs do not show what the turns did."
      />
    </div>
  );
}
