import type { Session, SessionKey } from '../../model/session';
import type { History } from '../history';
import { findingsIn, findingView } from '../queries/findings';
import type { Selected, Selection } from '../queries/selection';
import { viewOf } from '../queries/sessions';
import { disclosureOf, type Privacy } from './disclosure';
import { partOf, type Part } from './part';
import { TABLES, type Cell, type Owner, type TableName } from './tables';

/** The facts of so many sessions are in memory at a time. */
const BATCH = 500;

export interface RowSink {
  rows(table: TableName, rows: readonly Cell[][]): void;
  /** Each session, after its calls and tool calls. */
  session?(session: Session, part: Part, owner: Owner): void;
}

/** Gives the sink these tables' rows, a session at a time. Calls and tool calls need the facts, and so take longer. */
export async function fillTables(
  history: History,
  selection: Selection,
  { tables, privacy }: { tables: readonly TableName[]; privacy: Privacy },
  sink: RowSink,
): Promise<void> {
  function ownerOf(selected: Selected): Owner {
    const view = viewOf(history, selected);
    return { view, shown: disclosureOf(view, selected.usage.home, privacy), calendar: history.calendar };
  }

  function give<N extends TableName>(table: N, rows: readonly RowOf<N>[], owner: Owner): void {
    if (!tables.includes(table) || rows.length === 0) return;
    const cells = rows.map((row) => TABLES[table].cells(row as never, owner));
    sink.rows(table, cells);
  }

  for (let from = 0; from < selection.sessions.length; from += BATCH) {
    const owners = new Map<SessionKey, Owner>();
    for (const selected of selection.sessions.slice(from, from + BATCH)) {
      const owner = ownerOf(selected);
      owners.set(selected.key, owner);
      give('sessions', [owner.view], owner);
      const found = tables.includes('findings') ? findingsIn(history, { ...selection, sessions: [selected] }) : [];
      give(
        'findings',
        found.map((finding) => findingView(history, finding)),
        owner,
      );
    }
    if (!tables.includes('calls') && !tables.includes('tool_calls')) continue;
    for await (const session of history.sessions([...owners.keys()])) {
      const owner = owners.get(session.key)!;
      const part = partOf(session, selection);
      give('calls', part.calls, owner);
      give('tool_calls', part.toolCalls, owner);
      sink.session?.(session, part, owner);
    }
  }
}

type RowOf<N extends TableName> = Parameters<(typeof TABLES)[N]['cells']>[0];
