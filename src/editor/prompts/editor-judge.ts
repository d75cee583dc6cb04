// The editor's own language models as judges.
import * as vscode from 'vscode';
import { JudgeError, type Judge } from '../../prompts/judges/judge';

const JUSTIFICATION = 'Turnmeter asks which tier of model your kinds of agent work need.';

export const judgeName = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** None in an editor that lacks the API or refuses it, where judges at an endpoint still work. */
export async function editorModels(selector?: vscode.LanguageModelChatSelector): Promise<vscode.LanguageModelChat[]> {
  try {
    return await vscode.lm.selectChatModels(selector);
  } catch {
    return [];
  }
}

export function editorJudge(name: string): Judge {
  let model: vscode.LanguageModelChat | undefined;
  return {
    async check() {
      model = (await editorModels({ vendor: name.split('/')[0] })).find((each) => judgeName(each) === name);
      if (!model) throw new JudgeError('stop', 'is unknown to this editor. Is its provider installed, and signed in?');
    },

    async ask(request, signal) {
      const cancellation = new vscode.CancellationTokenSource();
      signal.addEventListener('abort', () => cancellation.cancel(), { once: true });
      try {
        const messages = [vscode.LanguageModelChatMessage.User(request)];
        const response = await model!.sendRequest(messages, { justification: JUSTIFICATION }, cancellation.token);
        let reply = '';
        for await (const text of response.text) reply += text;
        return reply;
      } catch (error) {
        const { name, code, message } = error as Partial<vscode.LanguageModelError>;
        // The editor's API declares no such error, so providers give it as a code or as a name.
        if (`${name} ${code}`.includes('RateLimited')) throw new JudgeError('limited', `is rate-limited (${message}).`);
        // No permission, no quota or no such model: the run reports these and leaves the judge.
        if (error instanceof vscode.LanguageModelError && error.code !== 'Unknown') throw error;
        throw new JudgeError('busy', `failed (${message}).`);
      } finally {
        cancellation.dispose();
      }
    },
  };
}
