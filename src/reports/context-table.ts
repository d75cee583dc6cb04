import type { ContextRow } from '../analysis/context';
import { markdownText } from '../format/text';
import { formatBytes, formatPercent } from '../format/units';

const HEADER = ['Kind', 'Source', 'Count', 'Bytes', '%'];
const FIRST_NUMBER = HEADER.indexOf('Count');

/** `8.2 K`: scripts read this table, and its heading names the unit. */
const formatSize = (bytes: number) => formatBytes(bytes).replace(/(?<=[KMG])B$/, '');

/** The context table as Markdown, with its rows in the order given. */
export function contextMarkdown(rows: readonly ContextRow[]): string {
  if (rows.length === 0) return 'No artifacts in this thread yet.';
  const count = rows.reduce((sum, row) => sum + row.count, 0);
  const bytes = rows.reduce((sum, row) => sum + row.bytes, 0);
  const data = rows.map((row) => [
    row.kind,
    markdownText(row.source),
    String(row.count),
    formatSize(row.bytes),
    formatPercent(bytes > 0 ? row.bytes / bytes : null),
  ]);
  const widths = HEADER.map((title, column) =>
    data.reduce((most, row) => Math.max(most, row[column]!.length), title.length),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, i) => (i < FIRST_NUMBER ? cell.padEnd(widths[i]!) : cell.padStart(widths[i]!))).join(' | ')} |`;
  const rule = widths.map((width, i) => `${'-'.repeat(width + 1)}${i < FIRST_NUMBER ? '-' : ':'}`);
  const total = ['**Total**', '', `**${count}**`, `**${formatSize(bytes)}**`, ''];
  return `${[line(HEADER), `|${rule.join('|')}|`, ...data.map(line), line(total)].join('\n')}\n`;
}
