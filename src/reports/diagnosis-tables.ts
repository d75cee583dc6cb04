// A diagnosis's tables as text, for the terminal and for Markdown alike.
import type { ReceiptRow } from '../analysis/attribution/receipt';
import type { Diagnosis } from '../queries/diagnose';
import { descending } from '../model/collections';
import type { Cost } from '../model/cost';
import { sumOf } from '../model/tokens';
import { formatActivity, formatEditing } from './quality';
import { formatBytes, formatCost, formatCount, formatDuration, formatPercent, plural, UNKNOWN } from '../format/units';

const MOST_RECEIPT_ROWS = 12;
const MOST_TURNS = 10;

export interface TextTable {
  readonly title: string;
  readonly header: readonly string[];
  /** How many of the columns, from the first, are text. The others are figures. */
  readonly textColumns: number;
  readonly rows: readonly (readonly string[])[];
}

export const RECEIPT_NOTE = 'The total is measured from the logs. Its split is estimated.';

export const formatSubagent = ({ role, title }: { role: string | null; title: string | null }): string =>
  role !== null && title !== null ? `${role}: ${title}` : (title ?? role ?? 'Subagent');

export const formatSize = (bytes: number | null): string => (bytes === null ? UNKNOWN : formatBytes(bytes));

/** Hooks often take less than a second. */
export const formatHookTime = (ms: number | null): string =>
  ms !== null && ms < 1000 ? `${Math.round(ms)}ms` : formatDuration(ms);

const costOfRows = (rows: readonly ReceiptRow[]): number | null => sumOf(rows, ({ costUsd }) => costUsd);

/** The most expensive rows, one for the rest, and the total. A row with no gaps of its own has those of the total. */
export function receiptTable(attribution: readonly ReceiptRow[], cost: Cost, most = MOST_RECEIPT_ROWS): TextTable {
  const total = cost.costUsd;
  const rest = attribution.slice(most);
  const more = rest.length > 0 ? [{ source: plural(rest.length, 'more row'), costUsd: costOfRows(rest) }] : [];
  const listed = [...attribution.slice(0, most), ...more];
  return {
    title: 'Receipt',
    header: ['Source', 'Cost', 'Share'],
    textColumns: 1,
    rows: (listed.length > 0 ? [...listed, { source: 'Total', costUsd: total }] : []).map((row) => [
      row.source,
      formatCost({ ...cost, ...row }),
      formatPercent(row.costUsd !== null && total ? row.costUsd / total : null),
    ]),
  };
}

/** Those that have any rows. */
export function detailTables({ session, turns, skills, hooks }: Diagnosis): TextTable[] {
  const isCut = turns.length > MOST_TURNS;
  const listed = isCut ? turns.toSorted((a, b) => descending(a.costUsd, b.costUsd)).slice(0, MOST_TURNS) : turns;
  const tables: TextTable[] = [
    {
      title: isCut ? `The ${MOST_TURNS} most expensive of ${formatCount(turns.length)} turns` : 'Turns',
      header: ['Turn', 'Activity', 'Edits', 'Calls', 'Cost'],
      textColumns: 3,
      rows: listed.map((row) => [
        formatCount(row.turn + 1),
        formatActivity(row.activity),
        formatEditing(row.editing),
        formatCount(row.calls),
        formatCost(row),
      ]),
    },
    {
      title: 'Subagents',
      header: ['Subagent', 'Calls', 'Cost'],
      textColumns: 1,
      rows: session.subagents.map((row) => [formatSubagent(row), formatCount(row.calls), formatCost(row)]),
    },
    {
      title: 'Skills',
      header: ['Skill', 'Uses', 'Text'],
      textColumns: 1,
      rows: skills.map(({ name, uses, bytes }) => [name, formatCount(uses), formatSize(bytes)]),
    },
    {
      title: 'Hooks',
      header: ['Hook', 'Runs', 'Time'],
      textColumns: 1,
      rows: hooks.map(({ event, runs, durationMs }) => [event, formatCount(runs), formatHookTime(durationMs)]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}
