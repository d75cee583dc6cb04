import * as vscode from 'vscode';

/** One document that can't be edited, whose text is asked for anew each time that it is shown. */
export class ReadOnlyDocument implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly address: vscode.Uri;
  private readonly provider: vscode.Disposable;

  constructor(scheme: string, name: string, provideTextDocumentContent: () => string | Promise<string>) {
    this.address = vscode.Uri.from({ scheme, path: `/${name}` });
    this.provider = vscode.workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: this.changed.event,
      provideTextDocumentContent,
    });
  }

  async show(options?: vscode.TextDocumentShowOptions): Promise<void> {
    this.changed.fire(this.address);
    await vscode.window.showTextDocument(this.address, options);
  }

  dispose(): void {
    this.provider.dispose();
    this.changed.dispose();
  }
}
