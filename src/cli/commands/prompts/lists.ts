import type { ListChange } from '../../../actions/prompt-lists';
import { plainLine } from '../../../format/text';
import { RequestError } from '../../../model/request-error';
import { answering, type Context, type Output, type Register } from '../../command';
import { filterOf } from '../../options';
import { page } from '../../table';

interface Options {
  readonly remove?: boolean;
  readonly endpoint?: string;
  readonly keyVariable?: string;
}

async function change({ ask }: Context, request: ListChange, name: string): Promise<Output> {
  const answer = await ask('changePromptList', request);
  const state = request.isListed ? 'is now' : answer.wasListed ? 'is no longer' : 'was not';
  return { json: answer, text: () => page(plainLine(`${name} ${state} in ${request.list}, in ${answer.file}.`)) };
}

export const lists: Register = (group) => {
  const listCommand = (usage: string, description: string) =>
    group.command(usage).description(description).option('--remove', 'take it off the list');
  const changing = (requestOf: (name: string, options: Options) => ListChange) =>
    answering((context, options: Options, name) => change(context, requestOf(name!, options), name!), {
      readsLogs: false,
    });

  listCommand('use <model>', 'list a model as a judge')
    .option('--endpoint <url>', 'its OpenAI-compatible endpoint')
    .option('--key-variable <name>', 'the environment variable with its key (default: TURNMETER_JUDGE_KEY)')
    .action(
      changing((model, { remove, endpoint, keyVariable }) => {
        if (!remove && endpoint === undefined) throw new RequestError('A judge needs --endpoint URL.');
        return { list: 'judges', entry: { model, endpoint, keyVariable }, isListed: !remove };
      }),
    );
  listCommand('trust <host>', 'allow judges at a host other than this machine').action(
    changing((entry, { remove }) => ({ list: 'trustedHosts', entry, isListed: !remove })),
  );
  listCommand(
    'exclude <project-or-cluster>',
    "never send this to a judge: a project's name or path, or a fingerprint",
  ).action(
    changing((name, { remove }) => ({
      list: 'neverJudge',
      entry: filterOf({ project: name }).project!,
      isListed: !remove,
    })),
  );
};
