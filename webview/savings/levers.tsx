// A control for each lever, and what the levers that are set would have saved together.
import { useState } from 'preact/hooks';
import type { LeverValue } from '../../src/analysis/savings/lever';
import { formatRoundTokens } from '../../src/format/units';
import type { AgentLevers, SavingsPlan } from '../../src/queries/savings/plan';
import type { Filter } from '../../src/queries/selection';
import { savingsHeadline } from '../../src/reports/savings';
import { Button, Select } from '../components/controls';
import { Pending, Section } from '../components/layout';
import { useQuery } from '../queries';
import { CapChart } from './cap-chart';
import { ApplyButton, SavingFigure } from './change';

const CAP = 'compact-at';
const UNCHANGED = 'As it is now';

/** By lever. One that is undefined stays as it is now. */
type Picks = Readonly<Record<string, LeverValue | undefined>>;

type Control = AgentLevers['levers'][number];

interface ControlProps {
  control: Control;
  value: LeverValue | undefined;
  onChange: (value: LeverValue | undefined) => void;
}

const formatValue = (value: LeverValue | undefined) =>
  value === undefined ? UNCHANGED : typeof value === 'number' ? `${formatRoundTokens(value)} tokens` : String(value);

function Slider({ control: { label, values }, value, onChange }: ControlProps) {
  const stops = [...values, undefined];
  return (
    <span class="row">
      <input
        type="range"
        aria-label={label}
        aria-valuetext={formatValue(value)}
        max={values.length}
        value={stops.indexOf(value)}
        onInput={(event) => onChange(stops[event.currentTarget.valueAsNumber])}
      />
      <span aria-hidden="true">{formatValue(value)}</span>
    </span>
  );
}

function LeverControl(props: ControlProps) {
  const { control, value, onChange } = props;
  const [first] = control.values;
  if (control.lever === CAP) return <Slider {...props} />;
  // A habit, a tier or a list of things to turn off is either on or off.
  if (typeof first === 'object')
    return (
      <input
        type="checkbox"
        aria-label={control.label}
        checked={value !== undefined}
        onChange={(event) => onChange(event.currentTarget.checked ? first : undefined)}
      />
    );
  const options = [undefined, ...control.values].map((value) => ({ value, label: formatValue(value) }));
  return <Select label={control.label} options={options} value={value} onChange={onChange} />;
}

/** The offered value that equals this one, if the present filters still offer it. */
const offered = ({ values }: Control, value: LeverValue | undefined) =>
  values.find((other) => JSON.stringify(other) === JSON.stringify(value));

interface TrialProps {
  filter: Filter;
  plan: SavingsPlan;
  offer: AgentLevers;
}

function Trial({ filter, plan, offer: { agent, levers, byCap } }: TrialProps) {
  const [moved, setMoved] = useState<Picks>({});
  const planned = plan.changes.filter((change) => change.agent === agent);
  const picks: Picks = { ...Object.fromEntries(planned.map(({ lever, value }) => [lever, value])), ...moved };
  const move = (lever: string, value: LeverValue | undefined) => setMoved({ ...moved, [lever]: value });

  // The plan's levers come first and in its order, so that their figures begin as the plan's own.
  const names = new Set([...planned, ...levers.toReversed()].map(({ lever }) => lever));
  const rows = [...names]
    .flatMap((name) => levers.filter(({ lever }) => lever === name))
    .map((control) => ({ control, value: offered(control, picks[control.lever]) }));
  const set = rows.flatMap(({ control: { lever }, value }) => (value === undefined ? [] : { lever, agent, value }));
  const { answer: trial, error } = useQuery('trySavings', { filter, from: 'now', levers: set });

  return (
    <div class="trial">
      <div>
        <ul class="levers">
          {rows.map(({ control, value }) => {
            const change =
              value === undefined ? undefined : trial?.changes.find(({ lever }) => lever === control.lever);
            return (
              <li key={control.lever}>
                <span>{control.label}</span>
                <LeverControl control={control} value={value} onChange={(next) => move(control.lever, next)} />
                {change && <SavingFigure saving={change.saving} costUsd={plan.costUsd} />}
                {change && <ApplyButton change={change} />}
                {change && (
                  <small class="muted catch">
                    {change.givesUp} {control.reservation}
                  </small>
                )}
              </li>
            );
          })}
        </ul>
        {error !== undefined && <Pending error={error} />}
        <div class="row heading">
          <p role="status">
            {set.length === 0
              ? 'Move a lever to see what it would have saved.'
              : trial?.changes.length
                ? savingsHeadline(trial)
                : ''}
          </p>
          <Button disabled={Object.keys(moved).length === 0} onClick={() => setMoved({})}>
            Back to the plan
          </Button>
        </div>
        <small class="muted">Each figure is what its lever adds to those above it.</small>
      </div>
      {byCap.length > 0 && (
        <CapChart byCap={byCap} costUsd={plan.costUsd!} picked={picks[CAP]} onPick={(cap) => move(CAP, cap)} />
      )}
    </div>
  );
}

export function Levers({ filter, plan }: { filter: Filter; plan: SavingsPlan }) {
  const { answer, error } = useQuery('savingsLevers', { filter, from: 'now' });
  const [chosen, setChosen] = useState<string>();
  if (!answer) return <Pending error={error} />;
  const offers = answer.filter(({ levers }) => levers.length > 0);
  const offer = offers.find(({ agent }) => agent === (chosen ?? plan.changes[0]?.agent)) ?? offers[0];
  if (!offer || !plan.costUsd) return null;
  const agents = offers.map(({ agent, agentName }) => ({ value: agent, label: agentName }));
  return (
    <Section
      title="Try other settings"
      tools={<Select label="Settings of" options={agents} value={offer.agent} onChange={setChosen} />}
    >
      <Trial key={offer.agent} filter={filter} plan={plan} offer={offer} />
    </Section>
  );
}
