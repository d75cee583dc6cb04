// An empty list names the filters that emptied it, so that it is never taken for "there is nothing".
import { listOf } from '../../src/format/text';
import type { Filter } from '../../src/queries/selection';
import { narrowingsOf, type Narrowing } from '../filter-bar';
import { useQuery } from '../queries';
import { Chip } from './controls';

interface NoMatchProps {
  /** What the list holds, in the plural. */
  of: string;
  filter: Filter;
  /** The list's own, such as a search. */
  narrowings?: readonly (Narrowing | false | undefined)[];
}

export function NoMatch({ of, filter, narrowings = [] }: NoMatchProps) {
  const choices = useQuery('choices', {}).answer;
  const all = [...narrowings.flatMap((own) => own || []), ...narrowingsOf(filter, choices)];
  if (choices?.agent.length === 0) return <p class="empty">No sessions yet. They appear here as your agents work.</p>;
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
      </p>
    </div>
  );
}

export const NoSessions = ({ filter }: { filter: Filter }) => <NoMatch of="sessions" filter={filter} />;
