import type { Finding } from '../analysis/detectors';
import { withoutDoubtfulFiles } from '../model/file-names';
import type { Session, SessionKey } from '../model/session';
import type { History } from '../queries/history';
import { findingsIn } from '../queries/findings';
import { savingsBySession } from '../queries/savings/by-session';
import type { Selected, Selection } from '../queries/selection';
import { viewOf } from '../queries/sessions';
import { disclosureOf, withOnlyBranches, withoutShellWords, type Privacy } from './disclosure';
import { partOf, type SessionPart } from './part';
import { PARQUET_TABLES, TABLES, type Cell, type RowContext, type Table, type TableName } from './tables';

/** The facts of so many sessions are in memory at a time. */
const BATCH = 500;

export interface RowSink {
  rows(table: TableName, rows: readonly Cell[][], owner: RowContext): void;
  /** The rows of `savings`. Only for a sink that has this are the levers replayed. */
  savings?(rows: readonly Cell[][], owner: RowContext): void;
  /** Each session, after its calls and tool calls. */
  session?(session: Session, part: SessionPart, owner: RowContext): void;
}

export type Layouts = Readonly<Record<TableName, Table<never>>>;

interface FillOptions {
  readonly tables: readonly TableName[];
  readonly privacy?: (home: string) => Privacy;
  /** In place of the tables with all their columns. */
  readonly layouts?: Layouts;
}

const withoutDoubtfulFile = (finding: RowOf<'findings'>): RowOf<'findings'> => ({
  ...finding,
  subject: withoutDoubtfulFiles(finding.subject, [finding]),
  message: withoutDoubtfulFiles(finding.message, [finding]),
});

const callOf = ({ thread, call }: Finding, { threads }: Session) =>
  threads.find(({ id }) => id === thread)?.calls[call ?? -1];

/** All else is in the rollups. */
const isFromFacts = (table: TableName, column: string) =>
  table === 'calls' || table === 'tool_calls' || column === 'atCallId';

const branchesOf = ({ buckets, columns }: Selected) =>
  new Set(buckets.map((bucket) => columns.buckets.items.branch.at(bucket)));

/**
 * Gives the sink these tables' rows, a session at a time. Calls and tool calls need the facts, and so take longer.
 * An export gives a `privacy` for each home. Without one, as for the user's own query, only secrets are masked.
 */
export async function fillTables(
  history: History,
  selection: Selection,
  { tables, privacy, layouts = TABLES }: FillOptions,
  sink: RowSink,
): Promise<void> {
  function ownerOf(selected: Selected): RowContext {
    const view = viewOf(history, selected);
    const { home } = selected.origin;
    const all = disclosureOf(view, history.projects.get(view.project), home, privacy?.(home) ?? { details: true });
    const isPart = !selected.whole || selection.cut.branch !== undefined;
    const shown = privacy && isPart ? withOnlyBranches(all, branchesOf(selected)) : all;
    return { view, shown, calendar: history.calendar, pullRequests: history.pullRequests };
  }

  function give<N extends TableName>(table: N, rows: readonly RowOf<N>[], owner: RowContext): void {
    if (!tables.includes(table) || rows.length === 0) return;
    const cells = rows.map((row) => layouts[table].cells(row as never, owner));
    sink.rows(table, cells, owner);
  }

  function giveFindings(selected: Selected, owner: RowContext, session?: Session): void {
    if (!tables.includes('findings')) return;
    const findings = findingsIn(history, { sessions: [selected] }).map((found) => {
      const finding = found.whole(history);
      return { ...finding, selectedWasteUsd: found.wasteUsd, shownAt: session && callOf(finding, session) };
    });
    give('findings', privacy ? findings.map(withoutDoubtfulFile) : findings, owner);
  }

  const needsFacts = tables.some((table) => layouts[table].columns.some(([name]) => isFromFacts(table, name)));
  const savings = sink.savings && savingsBySession(history, selection);
  for (let from = 0; from < selection.sessions.length; from += BATCH) {
    const waiting = new Map<SessionKey, [Selected, RowContext]>();
    for (const selected of selection.sessions.slice(from, from + BATCH)) {
      const owner = ownerOf(selected);
      give('sessions', [owner.view], owner);
      const saved = savings?.get(selected.key)?.map((row) => PARQUET_TABLES.savings.cells(row, owner));
      if (saved) sink.savings?.(saved, owner);
      if (needsFacts) waiting.set(selected.key, [selected, owner]);
      else giveFindings(selected, owner);
    }
    for await (const session of history.sessions([...waiting.keys()])) {
      const [selected, known] = waiting.get(session.key)!;
      giveFindings(selected, known, session);
      const owner = privacy ? { ...known, shown: withoutShellWords(known.shown, session.facts) } : known;
      const part = partOf(session, selected, selection);
      give('calls', part.calls, owner);
      give('tool_calls', part.toolCalls, owner);
      sink.session?.(session, part, owner);
    }
  }
}

type RowOf<N extends TableName> = Parameters<(typeof TABLES)[N]['cells']>[0];
