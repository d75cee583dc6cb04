import type { Filter } from '../../src/queries/selection';
import { Pending } from '../components/layout';
import { useQuery } from '../queries';
import { AppliedChanges } from '../savings/applied';
import { Levers } from '../savings/levers';
import { PlanSection, replayFilter } from '../savings/plan';
import { Waste } from '../savings/waste';

export function SavingsTab({ filter }: { filter: Filter }) {
  const { answer: plan, error } = useQuery('savingsPlan', { filter: replayFilter(filter) });
  if (!plan && error === undefined) return <Pending />;
  return (
    <>
      {plan ? <PlanSection plan={plan} filter={filter} /> : <Pending error={error} />}
      <AppliedChanges />
      {plan && <Levers filter={replayFilter(filter)} plan={plan} />}
      <Waste filter={filter} />
    </>
  );
}
