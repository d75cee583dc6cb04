// An empty list names the filters that emptied it, so that it is never taken for "there is nothing".
import { listOf } from '../../src/format/text';
import type { Filter } from '../../src/queries/selection';
import { AllTimeButton, narrowingsOf, type Narrowing } from '../filter-bar';
import { send } from '../host';
import { useQuery } from '../queries';
import { Button, Chip, Link } from './controls';

interface NoMatchProps {
  /** What the list holds, in the plural. */
  of: string;
  filter: Filter;
  /** The list's own, such as a search. */
  narrowings?: readonly (Narrowing | false | undefined)[];
}

const NoLogs = () => (
  <div class="empty">
    <p>No sessions yet. They appear here as your agents work.</p>
    <Button isPrimary onClick={() => send({ type: 'runCommand', command: 'showSample' })}>
      Show sample data
    </Button>
    <p>
      Are your logs elsewhere?{' '}
      <Link onClick={() => send({ type: 'runCommand', command: 'addHome' })}>Add a home folder</Link> or{' '}
      <Link onClick={() => send({ type: 'runCommand', command: 'doctor' })}>run Doctor</Link>.
    </p>
  </div>
);

export function NoMatch({ of, filter, narrowings = [] }: NoMatchProps) {
  const choices = useQuery('choices', {}).answer;
  const all = [...narrowings.flatMap((own) => own || []), ...narrowingsOf(filter, choices)];
  if (choices?.agent.length === 0) return <NoLogs />;
  if (all.length === 0) return <p class="empty">There are no {of}.</p>;
  return (
    <div class="empty">
      <p>
        No {of} match {listOf(all.map(({ label }) => `“${label}”`))}.
      </p>
      <p class="row">
        {all.map(({ label, remove }) => (
          <Chip key={label} label={label} onRemove={remove} />
        ))}
        <AllTimeButton filter={filter} />
      </p>
    </div>
  );
}

export const NoSessions = ({ filter }: { filter: Filter }) => <NoMatch of="sessions" filter={filter} />;
