import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { AppliedChange } from '../../queries/savings/records';
import type { Connection } from '../connection';
import { showFailure } from '../notices';

const STATE_KEY = 'unsavedSavings';

interface Unsaved {
  /** As the editor spells it. */
  readonly path: string;
  /** Null for an edit that takes a change back. */
  readonly change: AppliedChange | null;
}

/** Edits of agents' settings that wait for their save. Like the edits themselves, they outlast a reload of the window. */
export class UnsavedChanges implements vscode.Disposable {
  private readonly listeners: vscode.Disposable;
  private work = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly state: vscode.Memento,
  ) {
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidSaveTextDocument((document) => this.settle(document)),
      vscode.workspace.onDidCloseTextDocument((document) => this.settle(document)),
    );
  }

  add(path: string, change: AppliedChange | null): Thenable<void> {
    return this.state.update(STATE_KEY, [...this.all, { path: vscode.Uri.file(path).fsPath, change }]);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private get all(): Unsaved[] {
    return this.state.get(STATE_KEY, []);
  }

  /** One at a time, since saving a new file also closes its untitled document. */
  private settle({ uri }: vscode.TextDocument): void {
    this.work = this.work.then(() => this.recordSaved(uri.fsPath)).catch(showFailure);
  }

  /** An edit that the file lacks waits while the file is open, since an undone edit can be redone. */
  private async recordSaved(path: string): Promise<void> {
    const waiting = this.all.filter((one) => one.path === path);
    if (waiting.length === 0 || this.connection.isSample) return;
    const isOpen = vscode.workspace.textDocuments.some(({ uri }) => uri.fsPath === path);
    for (const unsaved of waiting) {
      const isRecorded = unsaved.change !== null && (await this.connection.ask('recordApplied', unsaved.change));
      if (isRecorded || !isOpen) await this.remove(unsaved);
    }
    this.connection.announceChange();
  }

  private remove(unsaved: Unsaved): Thenable<void> {
    const others = this.all.filter((one) => !isDeepStrictEqual(one, unsaved));
    return this.state.update(STATE_KEY, others);
  }
}
