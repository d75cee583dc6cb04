import { formatCost, formatTokens, gapsCaveat } from '../../src/format/units';
import { descending } from '../../src/model/collections';
import type { StandingCost } from '../../src/queries/attribution/standing-costs';
import type { Filter } from '../../src/queries/selection';
import { costColumn, figureColumn } from '../components/columns';
import { ContextTable } from '../components/context-table';
import { NoSessions } from '../components/empty';
import { Figure } from '../components/figures';
import { Pending } from '../components/layout';
import { receiptGrouping, ReceiptTable } from '../components/receipt';
import { Table, type Column } from '../components/table';
import { useQuery } from '../queries';
import { useSignal } from '../state';
import { showSessions } from './sessions';

type Item = StandingCost & { readonly kind: 'Instructions' | 'MCP server' | 'Skill' };

const NO_SIZE = 'Its size or its price is not known.';

const TOKENS: Column<Item> = {
  ...figureColumn('tokens', 'Tokens'),
  show: ({ tokens }) => <Figure text={formatTokens(tokens)} caveat={tokens === null ? NO_SIZE : null} />,
};

const COST: Column<Item> = {
  ...costColumn(),
  show: (item) => <Figure text={formatCost(item)} caveat={item.costUsd === null ? NO_SIZE : gapsCaveat(item)} />,
};

const STANDING_COLUMNS: Column<Item>[] = [
  {
    id: 'name',
    label: 'Name',
    type: 'main',
    value: ({ name }) => name,
    show: ({ name }) => <span title={name}>{name.split('/').slice(-2).join('/')}</span>,
  },
  { id: 'kind', label: 'Kind', value: ({ kind }) => kind },
  TOKENS,
  figureColumn('sessions', 'Sessions'),
  { id: 'uses', label: 'Uses', type: 'figure', value: ({ kind, uses }) => (kind === 'Instructions' ? '' : uses) },
  COST,
];

function Attribution({ filter }: { filter: Filter }) {
  const by = useSignal(receiptGrouping);
  const { answer, error } = useQuery('attribution', { filter, by });
  if (!answer) return <Pending error={error} />;
  const onPick = (source: string) => showSessions({}, { focus: { by, source } });
  return (
    <ReceiptTable
      title="Where the money went"
      by={by}
      rows={answer.rowsWithGaps}
      total={answer.total}
      onPick={onPick}
    />
  );
}

function SentWithEveryCall({ filter }: { filter: Filter }) {
  const { answer, error } = useQuery('standingCosts', { filter });
  if (!answer) return <Pending error={error} />;
  const items = [
    ...answer.files.map((item): Item => ({ ...item, kind: 'Instructions' })),
    ...answer.servers.map((item): Item => ({ ...item, kind: 'MCP server' })),
    ...answer.skills.map((item): Item => ({ ...item, kind: 'Skill' })),
  ].sort((a, b) => descending(a.costUsd, b.costUsd));
  if (items.length === 0) return null;
  return (
    <Table
      name="standing-costs"
      title="Sent with every call"
      rows={items}
      firstRows={8}
      keyOf={({ kind, name }) => `${kind} ${name}`}
      columns={STANDING_COLUMNS}
    >
      <p class="muted">Instruction files, and the descriptions of servers and skills, cost this whether used or not.</p>
    </Table>
  );
}

export function ContextTab({ filter }: { filter: Filter }) {
  const { answer, error } = useQuery('context', { filter });
  if (!answer) return <Pending error={error} />;
  if (answer.rows.length === 0) return <NoSessions filter={filter} />;
  return (
    <>
      <Attribution filter={filter} />
      <ContextTable title="What fills the context" rows={answer.rows} />
      <SentWithEveryCall filter={filter} />
    </>
  );
}
