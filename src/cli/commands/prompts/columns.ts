import type { ClusterView } from '../../../prompts/queries/clusters';
import { formatWork } from '../../../reports/prompts';
import { textColumn, type Column } from '../../table';

type Named = Pick<
  ClusterView,
  'fingerprint' | 'project' | 'projectLabel' | 'person' | 'agent' | 'kind' | 'name' | 'opening' | 'excluded'
>;

/** Enough of an id to name it in another command. */
export const idPrefix = (id: string): string => id.slice(0, 8);

/** The columns that tell one cluster from another. */
export const namingColumns = (rows: readonly Named[]): Column<Named>[] => [
  textColumn('Cluster', ({ fingerprint }) => idPrefix(fingerprint)),
  textColumn('Project', ({ projectLabel }) => projectLabel, 28),
  ...(new Set(rows.map(({ person }) => person)).size > 1 ? [textColumn<Named>('Person', ({ person }) => person)] : []),
  textColumn('Agent', ({ agent }) => agent),
  textColumn('Work', (row) => (row.excluded ? '[excluded] ' : '') + formatWork(row), 48),
];

export const NAMING_FIELDS = ['fingerprint', 'project', 'person', 'agent', 'opening', 'excluded'] as const;
