import { formatUsd } from '../../src/format/units';
import type { Savings, SavingsPlan } from '../../src/queries/savings/plan';
import type { Filter } from '../../src/queries/selection';
import {
  alreadySavedNote,
  ESTIMATE_NOTE,
  formatChangeCount,
  leftOutNote,
  NEW_SESSIONS_NOTE,
  savingParts,
  savingsHeadline,
} from '../../src/reports/savings';
import { seriesColor } from '../charts/theme';
import { Icon } from '../components/controls';
import { AllTimeButton } from '../filter-bar';
import { ChangeCard } from './change';
import { Effort } from './effort';

/** Given no dates, the engine plans for 30 days. In the panel, no dates means all time, which ends today. */
export const replayFilter = (filter: Filter): Filter =>
  filter.since === undefined ? { ...filter, until: filter.until ?? '1d' } : filter;

const keyOf = ({ agent, lever }: { agent: string; lever: string }) => `${agent} ${lever}`;

/** The whole cost, with the part that each change saves in that change's colour. */
function CostBar({ changes, costUsd }: Pick<Savings, 'changes'> & { costUsd: number }) {
  return (
    <div class="cost-bar" aria-hidden="true">
      {changes.map((change, i) => (
        <span
          key={keyOf(change)}
          title={change.title}
          style={{ width: `${(100 * change.saving.usual) / costUsd}%`, background: `var(--chart-${seriesColor(i)})` }}
        />
      ))}
    </div>
  );
}

interface PlanProps {
  plan: SavingsPlan;
  filter: Filter;
}

function NoChange({ plan, filter }: PlanProps) {
  if (!plan.costUsd)
    return (
      <>
        <h2 class="verdict">Nothing to replay</h2>
        <p>No priced calls match these filters.</p>
        <AllTimeButton filter={filter} />
      </>
    );
  return (
    <>
      <h2 class="verdict">
        {plan.hints.length > 0 ? 'No change to recommend' : 'Little to save by changing settings'}
      </h2>
      <p>
        {savingsHeadline(plan)} The plan lists a change only if it usually saves 2% of that, and still pays in a bad
        case.
      </p>
    </>
  );
}

function Total({ plan, filter }: PlanProps) {
  const { saving, costUsd, changes } = plan;
  const parts = costUsd && savingParts(saving, costUsd);
  if (!parts) return <NoChange plan={plan} filter={filter} />;
  return (
    <>
      <h2 class="verdict">
        <span>You would have paid</span> about {parts.share} less <span>with {formatChangeCount(changes.length)}</span>
      </h2>
      <p>
        {parts.range ? `This is an estimate, with a range of ${parts.range}.` : 'This is an estimate.'} That saves{' '}
        <strong>{parts.usd}</strong> of the {formatUsd(costUsd)} that these sessions cost at API prices.
      </p>
      <CostBar changes={changes} costUsd={costUsd} />
    </>
  );
}

export const PlanChanges = ({ plan: { changes, costUsd } }: { plan: SavingsPlan }) => (
  <ol class="changes">
    {changes.map((change, i) => (
      <ChangeCard key={keyOf(change)} change={change} costUsd={costUsd} color={seriesColor(i)} />
    ))}
  </ol>
);

export function PlanSection({ plan, filter }: PlanProps) {
  const { changes, hints, costUsd, effort, problems } = plan;
  const notes = [
    costUsd && ESTIMATE_NOTE,
    changes.length > 1 && 'Each change shows what it adds to those above it.',
    changes.length > 0 && NEW_SESSIONS_NOTE,
    alreadySavedNote(plan),
    leftOutNote(plan),
  ];
  return (
    <section class="plan" aria-label="Plan">
      <Total plan={plan} filter={filter} />
      {changes.length > 0 && <PlanChanges plan={plan} />}
      {problems.map((problem) => (
        <p key={problem} class="warning">
          <Icon name="warning" /> {problem}
        </p>
      ))}
      <p>
        <small class="muted">{notes.filter(Boolean).join(' ')}</small>
      </p>
      {hints.length > 0 && (
        <section aria-label="Outside the total">
          <h3>
            Outside the total{' '}
            <span class="muted aside">Each is measured alone on top of the plan, so don't add them up.</span>
          </h3>
          <ul class="changes">
            {hints.map((hint) => (
              <ChangeCard key={keyOf(hint)} change={hint} costUsd={costUsd} />
            ))}
          </ul>
        </section>
      )}
      {effort.length > 0 && <Effort agents={effort} />}
    </section>
  );
}
