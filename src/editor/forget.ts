import * as vscode from 'vscode';
import type { RequestOf } from '../engine/requests';
import { writeRound } from '../engine/sharing';
import { formatProjectPlace, formatRowName } from '../format/projects';
import { forgetDetail, forgetOutcome, forgetQuestion, forgetRequest } from '../reports/forget';
import { formatCost, plural } from '../format/units';
import { registerCommands } from './commands';
import type { Connection } from './connection';
import { pickOne } from './dialogs';
import { literal } from './literal';
import { inform, notify } from './notices';
import { pickSession } from './session-picker';
import type { Row } from './trees/row-tree';

type Target = RequestOf<'planForget'> | undefined;

async function pickRow(connection: Connection, by: 'project' | 'day'): Promise<string | undefined> {
  const { rows } = await connection.ask('summary', { by });
  const items = (by === 'day' ? rows.toReversed() : rows).map((row) => ({
    label: literal(formatRowName(row)),
    description: `${plural(row.sessions, 'session')} · ${formatCost(row)}`,
    detail: by === 'project' ? literal(formatProjectPlace(row.key || null)) : undefined,
    key: row.key,
  }));
  return (await pickOne(items, { placeHolder: `Choose the ${by} to forget` }))?.key;
}

async function pickImport(connection: Connection): Promise<Target> {
  const { imports } = await connection.ask('imports', {});
  if (imports.length === 0) return void inform('History holds no imports.');
  const items = imports.map(({ person, totals }) => ({
    label: literal(person),
    description: `${plural(totals.sessions, 'session')} · ${formatCost(totals)}`,
    person,
  }));
  const chosen = await pickOne(items, { placeHolder: 'Choose whose import to remove' });
  return chosen && { importOf: chosen.person };
}

async function pickTarget(connection: Connection): Promise<Target> {
  const kinds = [
    { label: 'A session' },
    { label: 'A project', by: 'project' },
    { label: 'A day', by: 'day' },
    { label: 'An import', by: 'import' },
  ] as const;
  const kind = await pickOne(kinds, { placeHolder: 'What should history forget?' });
  if (!kind) return undefined;
  if (!('by' in kind)) {
    const session = await pickSession(connection, 'Choose the session to forget');
    return session && { session: session.key };
  }
  if (kind.by === 'import') return pickImport(connection);
  const key = await pickRow(connection, kind.by);
  if (key === undefined) return undefined;
  return kind.by === 'day' ? { filter: { since: key, until: key } } : { project: key };
}

export const registerForget = (connection: Connection): vscode.Disposable =>
  registerCommands({
    async forget(row?: Row) {
      const target = row?.session ? { session: row.session.key } : await pickTarget(connection);
      if (!target) return;
      const plan = await connection.ask('planForget', target);
      const options = { modal: true, detail: forgetDetail(plan) };
      const button = plan.importOf === null ? 'Forget' : 'Remove';
      if (!(await vscode.window.showWarningMessage(forgetQuestion(plan), options, button))) return;
      const { forgotten } = await connection.ask('forget', forgetRequest(plan));
      connection.announceChange();
      inform(forgetOutcome(plan, forgotten));
      const [problem] = (await writeRound(connection.ask)).problems;
      if (problem) notify({ message: problem.message, isWarning: true });
    },
  });
