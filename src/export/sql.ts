// Runs a user's query. The database is a copy made for it, so not even a write that got through could reach history.
import type { Database, SqlValue } from 'sql.js';
import { loadSqlite } from '../io/sqlite';
import { RequestError } from '../model/request-error';

/** An endless query ends here, before it has taken all memory. */
const MOST_ROWS = 1_000_000;
/** About so many bytes of a result are kept before its rows are counted. */
const UNCOUNTED_BYTES = 16 << 20;
const CELL_BYTES = 32;
const FIRST_WORD = /^(?:\s|;|--[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(\w+|\S?)/;
const READS = ['select', 'with', 'values', 'explain'];
/** The rest of SQLite's statements. Any other first word is mistyped. */
const CHANGES = (
  'alter analyze attach begin commit create delete detach drop end ' +
  'insert pragma reindex release replace rollback savepoint update vacuum'
).split(' ');
const READ_ONLY = 'History is read-only here: a query starts with SELECT or WITH, and changes nothing.';

export interface SqlResult {
  readonly columns: string[];
  readonly rows: (string | number | null)[][];
}

const cellOf = (value: SqlValue) => (value instanceof Uint8Array ? Buffer.from(value).toString('hex') : value);

const sizeOf = (row: SqlResult['rows'][number]) =>
  row.reduce((bytes: number, cell) => bytes + CELL_BYTES + (typeof cell === 'string' ? cell.length : 0), 0);

/** Runs the query once more and keeps nothing, as a million wide rows would take gigabytes. */
function refuseTooManyRows(database: Database, query: string): void {
  const statement = database.prepare(query);
  for (let rows = 1; statement.step(); rows++)
    if (rows > MOST_ROWS) throw new Error('it gives more than a million rows. Add a LIMIT, or export the table');
}

function resultOf(database: Database, query: string): SqlResult {
  const statements = database.iterateStatements(query);
  const statement = statements.next().value;
  const result: SqlResult = { columns: statement.getColumnNames(), rows: [] };
  let bytes = 0;
  while (statement.step()) {
    const row = statement.get().map(cellOf);
    result.rows.push(row);
    if (bytes >= UNCOUNTED_BYTES) continue;
    bytes += sizeOf(row);
    if (bytes >= UNCOUNTED_BYTES) refuseTooManyRows(database, statement.getSQL());
  }
  if (!statements.next().done) throw new Error('there is more than one statement');
  return result;
}

export async function execute(bytes: Uint8Array, query: string): Promise<SqlResult> {
  const word = FIRST_WORD.exec(query)![1]!.toLowerCase();
  if (word === '' || CHANGES.includes(word)) throw new RequestError(READ_ONLY);
  if (!READS.includes(word))
    throw new RequestError(`The query failed: near "${word}": syntax error. A query starts with SELECT or WITH.`);
  const database = new (await loadSqlite()).Database(bytes);
  try {
    database.run('PRAGMA query_only = ON');
    return resultOf(database, query);
  } catch (error) {
    const { message } = error as Error;
    throw new RequestError(message.includes('readonly database') ? READ_ONLY : `The query failed: ${message}.`);
  } finally {
    database.close();
  }
}
