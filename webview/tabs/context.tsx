import type { Filter } from '../../src/engine/queries/selection';
import { ContextTable } from '../components/context-table';
import { NoSessions, Pending } from '../components/layout';
import { useQuery } from '../queries';

export function ContextTab({ filter }: { filter: Filter }) {
  const { answer, error } = useQuery('context', { filter });
  if (!answer) return <Pending error={error} />;
  if (answer.rows.length === 0) return <NoSessions filter={filter} />;
  return <ContextTable title="What fills the context" rows={answer.rows} />;
}
