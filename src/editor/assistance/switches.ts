import type * as vscode from 'vscode';

/** What these features need of the settings. */
export interface Switches {
  readonly onDidChange: vscode.Event<void>;
  readonly timeZone: string | undefined;
  isOn(name: 'loopWarnings' | 'codeLens' | 'explorerBadges'): boolean;
}
