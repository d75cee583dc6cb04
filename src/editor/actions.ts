import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { causeKey } from '../model/finding';
import { resolvePath } from '../model/paths';
import type { SessionKey } from '../model/session';
import type { FindingView } from '../queries/findings';
import type { Fix } from '../queries/fixes';
import { checkoutOf } from '../readers/repository';
import { diagnosisMarkdown } from '../reports/diagnosis';
import { formatProjects } from '../reports/findings';
import { fixDetail } from '../reports/price-tags';
import type { Connection } from './connection';
import { labelledMarkdown } from './figures';
import { copy, inform, offerCopy } from './notices';
import { isInside, selectText, workspacePaths } from './workspace';

type Projects = readonly Pick<FindingView, 'project' | 'projectLabel'>[];

function notOpenSentence(projects: Projects, file: string): string {
  const named = projects.filter(({ project }) => project !== null);
  if (named.length === 0) return `This happened in no project. Add this to your agent's ${file}`;
  return named.length === 1
    ? `${formatProjects(named)} is not open in this window. Add this to its ${file}`
    : `None of ${formatProjects(named)} is open in this window. Open one, or add this to its ${file}`;
}

/** Does what a finding proposes. `projects` are those in which that would help. */
export async function runAction(
  connection: Connection,
  finding: FindingView,
  projects: Projects = [finding],
): Promise<void> {
  const { action, project, checkout, kind } = finding;
  switch (action.type) {
    case 'copy':
      return copy(action.text);
    case 'open-file':
      if (connection.isSample) return inform(`With your own sessions, this opens ${action.path}.`);
      return openFile(resolvePath(action.path, checkout));
    case 'add-instruction': {
      const { file, line } = action;
      if (project !== null && !connection.isSample) {
        const root = await openRootOf(connection, project, file);
        if (root !== undefined) return proposeLine(connection, { project, root, file, line, kind });
      }
      return offerCopy(`${notOpenSentence(projects, file)}: ${line}`, 'Copy Line', line);
    }
  }
}

/** A cause can span projects, and its action then goes to one that is open here. */
export async function runCauseAction(connection: Connection, finding: FindingView): Promise<void> {
  if (finding.action.type === 'copy') return runAction(connection, finding);
  const { findings } = await connection.ask('waste', { filter: { folders: workspacePaths() }, kinds: [finding.kind] });
  const here = findings.filter((other) => causeKey(other) === causeKey(finding));
  const best = here.find(({ id }) => id === finding.id) ?? here.find(({ shown }) => shown) ?? here[0];
  if (best) return runAction(connection, best);
  const { groups } = await connection.ask('findingGroups', { kinds: [finding.kind], withFolded: true });
  return runAction(connection, finding, groups.find((group) => causeKey(group) === causeKey(finding))?.projects);
}

async function openFile(file: string): Promise<void> {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    return offerCopy(`${file} is not on this machine any more.`, 'Copy Path', file);
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file));
}

/** Where a project's file may be edited: inside the workspace, or in the checkout that an open folder lies in. */
async function openRootOf({ ask }: Connection, project: string, file: string): Promise<string | undefined> {
  const folders = workspacePaths().map((folder) => checkoutOf(resolvePath(folder)) ?? folder);
  const roots = await ask('projectRoots', { project, folders });
  return roots.find((root) => isInside(path.resolve(root, file), folders));
}

/** Adds the line as an ordinary edit, selected, for the user to keep or undo. */
async function proposeLine(connection: Connection, fix: Fix): Promise<void> {
  const { line } = fix;
  const uri = vscode.Uri.file(path.resolve(fix.root, fix.file));
  const creation = new vscode.WorkspaceEdit();
  creation.createFile(uri, { ignoreIfExists: true });
  if (!fs.existsSync(uri.fsPath)) await vscode.workspace.applyEdit(creation);

  const editor = await vscode.window.showTextDocument(uri, { preview: false });
  const { document } = editor;
  const isNew = !document.getText().includes(line);
  // Before the edit, since it may be saved automatically at once.
  if (isNew) await connection.ask('recordFix', fix);
  if (isNew && !(await append(editor, line))) throw new Error(`${fix.file} could not be edited.`);
  selectText(editor, document.getText().indexOf(line), line.length);
  if (!isNew) await tellEffect(connection, fix);
}

/** A fix counts from its save. That may also have come while no window was listening. */
export function watchForSavedFixes(connection: Connection): vscode.Disposable {
  async function check() {
    // A store that can't be written is reported elsewhere, and the next save tries again.
    const outcome = await connection.ask('noteSavedFixes', {}).catch(() => null);
    if (outcome?.isChanged) connection.announceChange();
  }
  void check();
  return vscode.workspace.onDidSaveTextDocument(check);
}

/** As a paragraph of its own. Without a blank line before it, it would run on as part of a list's last item. */
function append(editor: vscode.TextEditor, line: string): Thenable<boolean> {
  const { document } = editor;
  const text = document.getText();
  const newlines = text.slice(text.trimEnd().length).split('\n').length - 1;
  const gap = text.trim() === '' ? '' : '\n'.repeat(Math.max(0, 2 - newlines));
  return editor.edit((edit) => edit.insert(document.positionAt(text.length), `${gap}${line}\n`));
}

async function tellEffect({ ask }: Connection, { project, file, line }: Fix): Promise<void> {
  const effect = (await ask('fixes', {})).find(
    (fix) => fix.project === project && fix.file === file && fix.line === line,
  );
  inform(`${file} has this line already.${effect ? ` ${fixDetail(effect)}` : ''}`);
}

/** Copies a session's diagnosis as Markdown. */
export async function copyDiagnosis(connection: Connection, session: SessionKey): Promise<void> {
  const markdown = diagnosisMarkdown(await connection.ask('diagnose', { session }));
  await copy(labelledMarkdown(connection, markdown));
}
