// What set a piece of work up. Requests with one opening are taken for one kind of work.
import type { PromptFact } from '../model/facts';
import { lazy } from '../model/memo';
import { placeOf, type ContextPiece, type LogPosition, type Session, type Thread } from '../model/session';

/** Every request to a judge begins with these words, by which it is known if an agent comes to log it. */
export const JUDGE_MARK = 'Turnmeter judge request';

/** The openings of work that nothing names. */
export const UNNAMED = { interactive: '(interactive)', subagent: '(subagent)' } as const;

export interface Setup {
  readonly kind: 'command' | 'subagent' | 'script' | 'interactive' | 'judge';
  readonly opening: string;
  /** The command's name, or the subagent's type. */
  readonly name: string | null;
  readonly instructions: LogPosition | null;
}

/** An opening is cut by length before it is masked, so where it ends depends on its paths. These words come before that. */
const TEMPLATE_WORDS = 14;
const QUOTED_PATH = /(?<!\w)(["'`])[^"'`]*(?:[/\\]|\.\w)[^"'`]*\1/g;
const WORD = /[^\s"'`,;:!?()[\]{}<>=…]+(?::[\\/\d][^\s"'`,;()[\]]*)?/g;
const PATH = /[/\\]|\.\w*[a-z]|^(?:(?:Make|Docker|Gem|Rake|Jenkins|Proc)file|README|LICENSE|CHANGELOG)$/;
const LIST = /(<path>|<n>)(?:(?:,? and |, ?| )\1)+/g;

/** A scripted prompt's opening without what a script fills in: numbers and paths. */
export function templateOf(opening: string): string {
  const words = opening
    .replace(QUOTED_PATH, '/')
    .replace(/\.$/, '')
    .replace(WORD, (word) => (PATH.test(word) ? '<path>' : /\d/.test(word) ? '<n>' : word))
    .replace(LIST, '$1')
    .split(' ');
  return words.length > TEMPLATE_WORDS ? `${words.slice(0, TEMPLATE_WORDS).join(' ')} …` : words.join(' ');
}

/** A vendor words its stock prompt anew for each model, and another model must not make it other work. */
const NAMES_A_MODEL = /\b(?:gpt|claude|opus|sonnet|haiku|gemini)[ -]?\d/i;

const systemPromptOf = (thread: Thread) => thread.contextPieces.find(({ part }) => part === 'system');

const labelOf = (system: ContextPiece | undefined) =>
  system?.label && !NAMES_A_MODEL.test(system.label) ? system.label : null;

/** The first skill's text in each turn. */
const skillsByTurn = ({ contextPieces }: Thread) =>
  new Map(
    contextPieces
      .filter(({ part }) => part === 'skill')
      .reverse()
      .map((contextPiece) => [contextPiece.turn, contextPiece]),
  );

/** For each of a session's threads, gives the setup of each of its turns. */
export function setupsIn(session: Session) {
  const mainSystem = systemPromptOf(session.threads[0]);
  return session.threads.map((thread, i) =>
    setupsOf(session, thread, i === 0 ? mainSystem : systemPromptOf(thread), labelOf(mainSystem)),
  );
}

function setupsOf(
  session: Session,
  thread: Thread,
  system: ContextPiece | undefined,
  mainLabel: string | null,
): (prompt: PromptFact | null, turn: number) => Setup {
  const skills = lazy(() => skillsByTurn(thread));
  const label = labelOf(system);
  const instructions = system ? placeOf(system.at) : null;
  const main = session.threads[0];
  const standing: Setup =
    thread === main
      ? { kind: 'interactive', opening: label ?? UNNAMED.interactive, name: null, instructions }
      : {
          kind: 'subagent',
          // Instructions that it shares with its parent are not its own.
          opening: (label === mainLabel ? null : label) ?? thread.role ?? UNNAMED.subagent,
          name: thread.role,
          instructions,
        };

  return (prompt, turn) => {
    // Of a typed prompt, only a title keeps any words.
    const words = prompt?.opening ?? (turn === 0 && thread === main ? session.title : null);
    if (words?.includes(JUDGE_MARK) || label?.includes(JUDGE_MARK))
      return { kind: 'judge', opening: JUDGE_MARK, name: null, instructions: null };
    if (prompt?.command) {
      const body = skills().get(turn);
      const name = prompt.command.replace(/^\W/, '');
      return { kind: 'command', opening: prompt.command, name, instructions: body ? placeOf(body.at) : null };
    }
    if (thread === main && prompt?.origin === 'scripted' && prompt.opening)
      return { kind: 'script', opening: templateOf(prompt.opening), name: null, instructions };
    return standing;
  };
}
