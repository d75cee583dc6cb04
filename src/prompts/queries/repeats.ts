import fs from 'node:fs';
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
const LEAST_WORD_LENGTH = 3;
const ID_LENGTH = 6;
const DESCRIPTION_LENGTH = 120;

export type Repeat = ReturnType<typeof repeatOf>;

interface Repeated {
  readonly id: string;
  /** Its project, person and agent. */
  readonly place: string;
  readonly requests: readonly Request[];
  /** Null once the logs are gone. */
  readonly text: string | null;
}

async function withText(history: History, repeated: Omit<Repeated, 'text'>): Promise<Repeated> {
  const at = repeated.requests.findLast(({ prompt }) => history.isPresent(prompt!.source))?.prompt;
  return { ...repeated, text: at ? await textAt(history, at, 'prompt') : null };
}

const wordsOf = ({ text }: Repeated): string[] => text?.toLowerCase().match(/[a-z\d]{1,15}/g) ?? [];
const startOf = (repeated: Repeated) => wordsOf(repeated).slice(0, NAME_WORDS).join('-');

/** Names for a command, the best first: its prompt's first words, with whatever tells it from prompts that start alike. */
function namesFor(repeated: Repeated, listed: readonly Repeated[]): string[] {
  const { id, place } = repeated;
  const start = startOf(repeated);
  if (start === '') return [`prompt-${id}`];
  const alike = listed.filter((other) => other.id !== id && other.place === place && startOf(other) === start);
  const shared = new Set([...start.split('-'), ...alike.flatMap(wordsOf)]);
  const ownWord = wordsOf(repeated).find((word) => word.length >= LEAST_WORD_LENGTH && !shared.has(word));
  const endings = [...(ownWord ? [ownWord] : []), id.slice(0, ID_LENGTH)];
  return [...(alike.length === 0 ? [start] : []), ...endings.map((ending) => `${start}-${ending}`)];
}

/** A file that would make the prompt a command, and is no other prompt's. Nothing here writes it. */
function commandFor({ requests }: Repeated, names: readonly string[], description: string, prompt: string) {
  const { folder, home, agent } = requests.at(-1)!.owner;
  const recipe = readerOf(agent)?.recipes?.reusable;
  if (!recipe) return null;
  const commands = names.map((name) => ({
    file: path.join(folder ?? home, recipe.file.replace('*', name)),
    call: recipe.call.replace('*', name),
    text: recipe.text(name, description, prompt),
  }));
  const isTaken = ({ file, text }: (typeof commands)[number]) => {
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    const saved = fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
    return saved !== text && !saved.includes(`\n${prompt}\n`);
  };
  return commands.find((command) => !isTaken(command)) ?? commands.at(-1)!;
}

function repeatOf(history: History, repeated: Repeated, listed: readonly Repeated[]) {
  const { id, requests, text } = repeated;
  const { project, person, agent } = requests[0]!.owner;
  const prompt = text && truncate(plainLine(text), DESCRIPTION_LENGTH);
  const reusable = text && prompt ? commandFor(repeated, namesFor(repeated, listed), prompt, text) : null;
  return {
    id,
    project,
    projectLabel: history.projects.labelOf(project),
    person,
    agent,
    prompt,
    reusable,
    ...figuresOf(requests),
  };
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
        .map(([hash, requests]) => ({ id: digestOf(`${place}\0${hash}`), place, requests })),
    )
    .sort((a, b) => descending(a.requests.length, b.requests.length) || compareText(a.id, b.id));
  const listed = await Promise.all(all.slice(0, MOST_LISTED).map((each) => withText(history, each)));
  const asked =
    id === undefined
      ? listed
      : [
          await withText(
            history,
            byPrefix(all, (each) => each.id, id, "repeated prompt's id"),
          ),
        ];
  return { total: all.length, repeats: asked.map((each) => repeatOf(history, each, listed)) };
}
