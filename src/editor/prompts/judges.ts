// The user's list of judges, their keys, and the hosts that they may be at.
import * as vscode from 'vscode';
import type { JudgeSetting } from '../../prompts/judges/judge';
import { apiRoot } from '../../settings/addresses';
import { askText, pickOne } from '../dialogs';
import { literal } from '../literal';
import { editorModels, judgeName } from './editor-judge';
import type { PromptServices } from './preview';

const OLLAMA = 'http://localhost:11434/v1';

/** A key and a consent are for one model at one address. */
const idOf = ({ model, endpoint }: JudgeSetting) => `${model} ${endpoint ?? ''}`;
export const keyName = (judge: JudgeSetting): string => `judge key ${idOf(judge)}`;
export const consentName = (judge: JudgeSetting): string => `judge consent ${idOf(judge)}`;

const input = async (options: vscode.InputBoxOptions) => (await askText(options))?.trim();

/** Returns whether the user answered. */
async function askForKey({ context: { secrets } }: PromptServices, judge: JudgeSetting): Promise<boolean> {
  const key = await input({
    title: `Key for ${judge.endpoint}`,
    prompt: "It is kept in the editor's secret storage. Leave it empty for none.",
    password: true,
  });
  if (key !== undefined) await (key ? secrets.store(keyName(judge), key) : secrets.delete(keyName(judge)));
  return key !== undefined;
}

async function askForEndpoint(services: PromptServices): Promise<JudgeSetting | undefined> {
  const endpoint = await input({
    title: 'Endpoint',
    prompt: "The address of an OpenAI-compatible server. This one is Ollama's.",
    value: OLLAMA,
    validateInput: (text) => (apiRoot(text.trim()) ? null : 'An http or https address, with no password or query.'),
  });
  const model = endpoint && (await input({ title: 'Model', prompt: 'Its name on that server, such as qwen3:8b.' }));
  return model && (await askForKey(services, { model, endpoint })) ? { model, endpoint } : undefined;
}

/** Returns whether one was added. */
export async function addJudge(services: PromptServices): Promise<boolean> {
  const own = (await editorModels()).map((model) => ({
    label: literal(model.name),
    description: literal(judgeName(model)),
    model: judgeName(model),
  }));
  const other = {
    label: 'A model at an endpoint…',
    description: 'Ollama, llama.cpp or any OpenAI-compatible',
    model: null,
  };
  const choice = await pickOne([...own, other], {
    title: 'Add a judge',
    placeHolder: 'Nothing is sent to it until you say so.',
  });
  const entry = choice && (choice.model === null ? await askForEndpoint(services) : { model: choice.model });
  if (entry) await services.connection.ask('changePromptList', { list: 'judges', entry, isListed: true });
  return entry !== undefined;
}

async function listedJudge({ connection }: PromptServices, model: string) {
  const judge = (await connection.ask('judgePlan', { inEditor: true })).judges.find((each) => each.model === model);
  if (!judge) throw new Error('That judge is no longer listed.');
  return judge;
}

export async function removeJudge(services: PromptServices, model: string): Promise<void> {
  const judge = await listedJudge(services, model);
  await services.connection.ask('changePromptList', { list: 'judges', entry: { model }, isListed: false });
  await services.context.secrets.delete(keyName(judge));
  await services.context.globalState.update(consentName(judge), undefined);
}

export const setKey = async (services: PromptServices, model: string): Promise<boolean> =>
  askForKey(services, await listedJudge(services, model));

export async function trustHost(services: PromptServices, model: string): Promise<void> {
  const { untrustedHost: entry } = await listedJudge(services, model);
  if (entry === null) return;
  const detail = 'It is not this machine. Judges there will get samples of your prompts whenever you start a run.';
  if (await vscode.window.showWarningMessage(`Trust ${entry} with your prompts?`, { modal: true, detail }, 'Trust'))
    await services.connection.ask('changePromptList', { list: 'trustedHosts', entry, isListed: true });
}
