import type { ComponentChildren } from 'preact';
import { RECEIPT_GROUPINGS, SOURCES, type ReceiptRow } from '../../src/analysis/attribution/receipt';
import { formatCost, gapsCaveat } from '../../src/format/units';
import type { Cost } from '../../src/model/cost';
import { RECEIPT_NOTE } from '../../src/reports/diagnosis-tables';
import { savedSignal } from '../state';
import { costColumns } from './columns';
import { Link, Select } from './controls';
import { Table } from './table';

const FIRST_ROWS = 12;

/** Turns have a table of their own. */
const OPTIONS = RECEIPT_GROUPINGS.filter((by) => by !== 'turn').map((by) => ({
  value: by,
  label: `By ${by === 'mcp' ? 'MCP server' : by}`,
}));

type Grouping = (typeof OPTIONS)[number]['value'];

const MEANINGS: Record<string, string> = {
  [SOURCES.baseline]: 'system prompt and tool definitions, sent with every call',
  [SOURCES.instructions]: 'instruction files and what the agent adds to prompts',
  [SOURCES.reasoning]: 'estimated where the log has no count of its tokens',
  [SOURCES.inherited]: 'history copied from an earlier session',
  [SOURCES.unlogged]: 'context that the log does not show',
  [SOURCES.rebuild]: 'context paid for again after the cache was lost',
  [SOURCES.compaction]: 'writing summaries, and carrying them',
  [SOURCES.side]: "calls that only the agent's own total shows",
  [SOURCES.unattributed]: 'the log ties this cost to nothing',
  [SOURCES.other]: 'all that this grouping does not cover',
};

export const receiptGrouping = savedSignal<Grouping>('receipt', 'tool');

interface Props {
  title: string;
  by: Grouping;
  rows: readonly ReceiptRow[];
  total: Cost;
  onPick?: (source: string) => void;
}

export function ReceiptTable({ title, by, rows, total, onPick }: Props) {
  const name = (source: string): ComponentChildren =>
    onPick ? (
      <Link title={`Show the sessions behind ${source}`} onClick={() => onPick(source)}>
        {source}
      </Link>
    ) : (
      <span title={source}>{source}</span>
    );
  const show = ({ source }: ReceiptRow) => (
    <>
      {name(source)} {Object.hasOwn(MEANINGS, source) && <small class="muted meaning">{MEANINGS[source]}</small>}
    </>
  );
  return (
    <Table
      name="receipt"
      title={title}
      tools={<Select label="Group by" options={OPTIONS} value={by} onChange={receiptGrouping.set} />}
      rows={rows.map((row) => ({ ...total, ...row }))}
      firstRows={FIRST_ROWS}
      keyOf={({ source }) => source}
      empty="Nothing has been spent yet."
      columns={[
        { id: 'source', label: 'Source', type: 'main', value: ({ source }) => source, show },
        ...costColumns<ReceiptRow & Cost>(total.costUsd),
      ]}
    >
      {total.costUsd !== null && (
        <p class="muted">
          The rows add up to {formatCost(total)}. Each counts what was written, and then read again at every later call.{' '}
          {RECEIPT_NOTE} {gapsCaveat(total)}
        </p>
      )}
    </Table>
  );
}
