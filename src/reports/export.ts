// What every door says of an export, an import and a query's cells.
import { listOf } from '../format/text';
import { formatCost, plural, UNKNOWN } from '../format/units';
import type { Exported } from '../export/export';
import type { Imported } from '../export/import';
import type { Cell } from '../export/tables';

export function exportedText({ totals, leftOut }: Exported, target: string): string {
  const done = `Exported ${plural(totals.sessions, 'session')} (${plural(totals.calls, 'call')}, ${formatCost(totals)}) to ${target}.`;
  return leftOut > 0 ? `${done} It leaves out ${plural(leftOut, 'session')} imported from other people.` : done;
}

export function importedText({ added, updated, known, forgotten, people }: Imported): string {
  const news = [added > 0 && plural(added, 'new session'), updated > 0 && plural(updated, 'updated session')];
  return [
    people.length > 0
      ? `Imported ${listOf(news.filter((part) => part !== false))} for ${listOf(people)}.`
      : 'Nothing new.',
    ...(known > 0 ? [`${plural(known, 'session was', 'sessions were')} in history already.`] : []),
    ...(forgotten > 0 ? [`${plural(forgotten, 'session stays', 'sessions stay')} forgotten.`] : []),
  ].join(' ');
}

/** A sum of dollars ends in a binary fraction's noise, which nobody wants to read. */
export const cellText = (cell: Cell): string =>
  cell === null
    ? UNKNOWN
    : typeof cell === 'number' && !Number.isInteger(cell)
      ? `${+cell.toPrecision(10)}`
      : `${cell}`;
