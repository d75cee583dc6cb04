import { isBaselineRow, type ContextRow } from '../../src/analysis/context';
import type { ContextKind } from '../../src/analysis/timeline';
import { formatBytes, plural } from '../../src/format/units';
import { sumOf } from '../../src/model/tokens';
import type { Color } from '../charts/theme';
import { figureColumn, shareColumn } from './columns';
import { shareOf } from './figures';
import { pagingOf, Table } from './table';

/** In the order that charts stack them, from the bottom. */
export const CONTEXT_KINDS: Record<ContextKind, { label: string; color: Color }> = {
  baseline: { label: 'Baseline and unlogged', color: 'grey' },
  instructions: { label: 'Instructions', color: 'yellow' },
  summary: { label: 'Summaries', color: 'red' },
  user: { label: 'Prompts', color: 'orange' },
  image: { label: 'Images', color: 'pink' },
  reasoning: { label: 'Reasoning', color: 'cyan' },
  assistant: { label: 'Replies', color: 'green' },
  tool_call: { label: 'Tool calls', color: 'purple' },
  tool_result: { label: 'Tool results', color: 'blue' },
};

const kindOf = (row: ContextRow) => (isBaselineRow(row) ? 'Baseline' : CONTEXT_KINDS[row.kind].label);

pagingOf('context', { column: 'bytes', descending: true });

export function ContextTable({ title, rows }: { title: string; rows: readonly ContextRow[] }) {
  const bytes = sumOf(rows, (row) => row.bytes) ?? 0;
  const count = sumOf(rows, (row) => row.count) ?? 0;
  return (
    <Table
      name="context"
      title={title}
      rows={rows}
      firstRows={12}
      keyOf={({ kind, source }) => `${kind} ${source}`}
      empty="Nothing has entered the context yet."
      columns={[
        { id: 'kind', label: 'Kind', value: kindOf },
        {
          id: 'source',
          label: 'Source',
          type: 'main',
          value: ({ source }) => source,
          show: ({ source }) => <span title={source}>{source}</span>,
        },
        figureColumn('count', 'Count'),
        figureColumn('bytes', 'Bytes', formatBytes),
        shareColumn<ContextRow>((row) => shareOf(row.bytes, bytes)),
      ]}
    >
      {rows.length > 0 && (
        <p class="muted">
          {formatBytes(bytes)} in {plural(count, 'piece')}, each counted once, as the model saw it. The baseline shows
          here only where the agent logs its text.
        </p>
      )}
    </Table>
  );
}
