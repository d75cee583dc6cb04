import * as vscode from 'vscode';
import { dotted } from '../format/text';
import { formatCost, plural } from '../format/units';
import type { Branch, Branches } from '../queries/branches';
import { branchMarkdown } from '../reports/branch-cost';
import { runCommand } from './commands';
import type { Connection } from './connection';
import { pickOne } from './dialogs';
import { formatProgress, labelledMarkdown } from './figures';
import { literal } from './literal';
import { inform, notify } from './notices';
import type { WindowStatus } from './window-status';

function pickBranch({ branches, checkedOut }: Branches): Thenable<Branch | undefined> {
  const items = branches.map(({ project, projectLabel, branch, totals }) => ({
    project,
    branch,
    label: literal(branch),
    description: literal(dotted(formatCost(totals), plural(totals.sessions, 'session'), projectLabel)),
  }));
  const reason = checkedOut ? `No log shows work on ${checkedOut.branch}. ` : '';
  return pickOne(items, { placeHolder: `${reason}Choose a branch.`, matchOnDescription: true });
}

/** Of the branch that is checked out where the user is working. Failing that, of one that they choose. */
export async function copyBranchCost(connection: Connection, status: WindowStatus): Promise<void> {
  // A part of the cost would be pasted as the whole.
  if (connection.progress) return inform(formatProgress(connection.progress));
  const active = vscode.window.activeTextEditor?.document.uri;
  const first = active && !connection.isSample && vscode.workspace.getWorkspaceFolder(active)?.uri.fsPath;
  const found = await connection.ask('branches', { folders: [...(first ? [first] : []), ...(await status.folders())] });
  const { branches, checkedOut } = found;
  if (branches.length === 0) return inform('No session in this workspace has logged a branch.');
  const chosen =
    branches.find(({ project, branch }) => project === checkedOut?.project && branch === checkedOut.branch) ??
    (await pickBranch(found));
  if (!chosen) return;

  const filter = { project: chosen.project, branch: chosen.branch };
  const cost = await connection.ask('branchCost', filter);
  await vscode.env.clipboard.writeText(labelledMarkdown(connection, branchMarkdown(cost)));
  notify({
    message: `Branch ${cost.branch} has cost ${formatCost(cost.totals)} in ${plural(cost.totals.sessions, 'session')}. Copied, to paste in a pull request.`,
    buttons: { 'Show in Report': () => runCommand('showInReport', { filter }) },
  });
}
