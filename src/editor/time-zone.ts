// Days begin where the shared settings say, for every window and the command line. The editor's setting writes there.
import * as vscode from 'vscode';
import type { Connection } from './connection';
import { showFailure } from './notices';
import type { EditorSettings } from './settings';

/** What the editor's setting was when it was last copied. */
const COPIED = 'copiedTimeZone';

/** Only a change is copied, so that a zone from the file itself or from another editor stands. */
export function shareTimeZone({ ask }: Connection, settings: EditorSettings, state: vscode.Memento): vscode.Disposable {
  async function copy() {
    const { timeZone } = settings;
    if (timeZone === state.get<string | null>(COPIED, null)) return;
    await ask('setTimeZone', { timeZone });
    await state.update(COPIED, timeZone);
  }
  let copying = Promise.resolve();
  function copyInTurn() {
    copying = copying
      .then(copy)
      .catch(({ message }: Error) => showFailure(new Error(`Your time zone could not be saved. ${message}`)));
  }
  copyInTurn();
  return settings.onDidChange(copyInTurn);
}

/** Says so where "today" may not be the user's: a remote machine often runs on UTC. */
export function remoteZoneNote(timeZone: string | null): string | null {
  if (vscode.env.remoteName === undefined || timeZone !== null) return null;
  if (new Date().getTimezoneOffset() !== 0) return null;
  return 'Days follow the remote machine, which is on UTC. You can choose your time zone in the settings.';
}
