// Dismissing and muting findings, from a row, the panel or the status bar.
import * as vscode from 'vscode';
import type { Muting, SetAside } from '../actions/settings';
import { formatFindingKind } from '../analysis/detectors';
import { formatMuting } from '../reports/findings';
import { registerCommands } from './commands';
import type { Connection } from './connection';
import { pickMany } from './dialogs';
import { literal } from './literal';
import { notify } from './notices';
import type { Row } from './trees/row-tree';
import type { WindowStatus } from './window-status';

/** Asks only about a row that spans projects. */
async function chosenProjects({ kind, projects }: Muting): Promise<Muting['projects']> {
  if (projects.length < 2) return projects;
  const choices = projects.map((where) => ({ label: literal(where.projectLabel), picked: true, where }));
  const title = `Mute "${formatFindingKind(kind)}" in which projects?`;
  const chosen = await pickMany(choices, { title });
  return chosen?.map(({ where }) => where) ?? [];
}

export function registerDismissals(connection: Connection, status: WindowStatus): vscode.Disposable {
  async function save(request: SetAside): Promise<void> {
    await connection.ask('setAside', request);
    connection.announceChange();
  }

  async function dismiss(id: string): Promise<void> {
    await save({ dismiss: id });
    const message = 'The finding is dismissed. It still counts in every figure.';
    notify({ message, buttons: { Undo: () => save({ undismiss: id }) } });
  }

  async function mute(offered: Muting): Promise<void> {
    const muting = { ...offered, projects: await chosenProjects(offered) };
    if (muting.projects.length === 0) return;
    await save({ mute: muting });
    const message = `Muted ${formatMuting(muting)}. Those findings still count in every figure.`;
    notify({ message, buttons: { Undo: () => save({ unmute: muting }) } });
  }

  return registerCommands({
    // The status bar's link has no row.
    dismissFinding: (row?: Row) => {
      const finding = row ? row.finding : status.topFinding;
      return finding && dismiss(finding.id);
    },
    muteFindings: (row?: Row) => {
      const finding = row ? row.finding : status.topFinding;
      return finding && mute({ kind: finding.kind, projects: row?.projects ?? [finding] });
    },
    restoreFinding: ({ restore }: Row) => restore && save(restore),
    restoreFindings: () => save({ restore: 'all' }),
    setAside: (request: SetAside) =>
      'dismiss' in request ? dismiss(request.dismiss) : 'mute' in request ? mute(request.mute) : save(request),
  });
}
