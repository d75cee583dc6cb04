import path from 'node:path';
import { plainLine, truncate } from '../../format/text';
import { compareText, descending, groupBy } from '../../model/collections';
import { readerOf } from '../../readers';
import { digestOf } from '../digest';
import { textAt } from '../exemplar';
import { figuresOf, type Request } from '../requests';
import type { History } from '../../queries/history';
import type { Filter } from '../../queries/selection';
import { byPrefix, selectClusters } from './clusters';

const FEWEST_REPEATS = 3;
/** Each one costs a look at a log. */
const MOST_LISTED = 50;
const NAME_WORDS = 4;
const DESCRIPTION_LENGTH = 120;

export type Repeat = Awaited<ReturnType<typeof repeatOf>>;

async function repeatOf(history: History, id: string, requests: readonly Request[]) {
  const { project, person, agent, home } = requests[0]!.owner;
  const place = requests.findLast(({ prompt }) => history.isPresent(prompt!.source))?.prompt;
  const text = place ? await textAt(history, place, 'prompt') : null;
  // Its start, from the log. Null once the logs are gone.
  const prompt = text && truncate(plainLine(text), DESCRIPTION_LENGTH);
  const name =
    prompt
      ?.toLowerCase()
      .match(/[a-z\d]{1,15}/g)
      ?.slice(0, NAME_WORDS)
      .join('-') ?? `prompt-${id}`;
  const recipe = readerOf(agent)?.recipes?.reusable;
  // A file that would make the prompt a command. Nothing here writes it.
  const reusable =
    recipe && text && prompt
      ? {
          file: path.join(project ?? home, recipe.file.replace('*', name)),
          call: recipe.call.replace('*', name),
          text: recipe.text(name, prompt, text),
        }
      : null;
  return { id, project, person, agent, prompt, reusable, ...figuresOf(requests) };
}

/** By the hash of their prompt. */
function typedIn(clusters: readonly { requests: readonly Request[] }[]): Map<number, Request[]> {
  const typed = clusters.map(({ requests }) => requests.filter(({ prompt }) => prompt?.role === 'typed'));
  return groupBy(([] as Request[]).concat(...typed), ({ prompt }) => prompt!.hash);
}

/** Prompts that were typed again and again in one project, most often first. With `id`, only that one. */
export async function promptRepeats(history: History, { filter, id }: { filter?: Filter; id?: string }) {
  const { clusters } = await selectClusters(history, filter);
  const places = groupBy(clusters, ({ view }) => [view.project, view.person, view.agent].join('\0'));
  const all = [...places]
    .flatMap(([place, ofPlace]) =>
      [...typedIn(ofPlace)]
        .filter(([, requests]) => requests.length >= FEWEST_REPEATS)
        .map(([hash, requests]) => ({ id: digestOf(`${place}\0${hash}`), requests })),
    )
    .sort((a, b) => descending(a.requests.length, b.requests.length) || compareText(a.id, b.id));
  const listed =
    id === undefined ? all.slice(0, MOST_LISTED) : [byPrefix(all, (each) => each.id, id, "repeated prompt's id")];
  return {
    total: all.length,
    repeats: await Promise.all(listed.map((each) => repeatOf(history, each.id, each.requests))),
  };
}
