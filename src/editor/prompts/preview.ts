import * as vscode from 'vscode';
import type { JudgingPlan } from '../../prompts/queries/plan';
import type { Filter } from '../../queries/selection';
import type { Connection } from '../connection';
import { ReadOnlyDocument } from '../read-only-document';

/** Shows all that a run would send, as a document that can't be edited. */
export class Preview implements vscode.Disposable {
  private text = '';
  private readonly document = new ReadOnlyDocument('turnmeter-judges', 'Requests to judges.txt', () => this.text);

  constructor(private readonly connection: Connection) {}

  async show({ clusters }: JudgingPlan): Promise<void> {
    const parts = ['Nothing has been sent. Each request is shown whole, under the judges that would get it.\n'];
    for (const { fingerprint, lacks } of clusters) {
      const request = await this.connection.ask('judgeRequest', { fingerprint });
      if (request) parts.push(`======== To ${lacks.join(', ')}\n\n${request.text}`);
    }
    this.text = parts.join('\n');
    await this.document.show({ viewColumn: vscode.ViewColumn.Beside });
  }

  dispose(): void {
    this.document.dispose();
  }
}

/** What each action of the Prompts tab works with. */
export interface PromptServices {
  readonly context: vscode.ExtensionContext;
  readonly connection: Connection;
  readonly preview: Preview;
  readonly filter: Filter | undefined;
}
