// The parts of a shell command that do something, without variable settings and wrappers.
import { baseName, resolvePath } from '../../model/paths';
import { OPTIONS_WITH_VALUE, Trait, traitsOf, TWO_WORD_WRAPPERS } from './shell-programs';
import { shellParts, type ShellPart } from './shell-syntax';

const MOST_NESTING = 3;
const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;
const SUBCOMMAND = /^[a-z][\w:.-]{0,29}$/i;
/** What follows an unknown option may be its value, such as a key, so only a plain word passes for a subcommand. */
const PLAIN_WORD = /^[a-z:-]{1,20}$/;
const TAKES_PRIVATE_VALUE = /^-u$|^--[\w-]*(?:token|password|secret|key|user|username|context|namespace)$/;
const PROGRAM = /^[\w.+[-]{1,30}$/;
/** No option, number, variable, pattern or script. */
export const PATH = /^(?![-+]|\d+$|\/dev\/)[^$*?`\n{}|;=]{1,300}$/;

export interface ShellStep {
  readonly part: ShellPart;
  /** As it was typed, with any folder. */
  readonly invoked: string;
  readonly program: string;
  readonly traits: number;
  readonly args: readonly string[];
  readonly verb: string | null;
  /** The folder that it runs in. */
  readonly cwd: string | null;
}

function programIndex(words: readonly string[]): number {
  let at = 0;
  for (; at < words.length; at++) {
    const word = words[at]!;
    if (at + 1 < words.length && TWO_WORD_WRAPPERS.get(word) === words[at + 1]) at++;
    else if (at > 0 && TAKES_PRIVATE_VALUE.test(word)) at++;
    else if (!(traitsOf(word) & Trait.Wraps) && !ASSIGNMENT.test(word) && !(at > 0 && /^[-\d]/.test(word))) break;
  }
  return at;
}

const isValueOf = (option: string, word: string) =>
  option.startsWith('-') &&
  !option.includes('=') &&
  (OPTIONS_WITH_VALUE.has(option) || TAKES_PRIVATE_VALUE.test(option) || !PLAIN_WORD.test(word));

/** A runner with its subcommand, and with a second one after `run` or `gh`'s first. */
function runnerVerb(program: string, args: readonly string[]): string {
  let verb = program;
  for (let i = 0; i < args.length; i++) {
    const word = args[i]!;
    if (word.startsWith('-') || word.includes('=') || (i > 0 && isValueOf(args[i - 1]!, word))) continue;
    if (!SUBCOMMAND.test(word)) break;
    const takesAnother = verb === program && (word === 'run' || program === 'gh');
    verb += ` ${word}`;
    if (!takesAnother) break;
  }
  return verb;
}

function verbOf(program: string, traits: number, args: readonly string[]): string | null {
  if (traits & Trait.Interpreter && args.length > 1 && args[0] === '-m' && SUBCOMMAND.test(args[1]!)) return args[1]!;
  if (traits & Trait.Runner) return runnerVerb(program, args);
  return PROGRAM.test(program) ? program : null;
}

const scriptIndex = (args: readonly string[]) => args.findIndex((arg) => /^-(?:[a-z]*c|command)$/i.test(arg)) + 1;

export function shellStepsOf(command: string, cwd: string | null, nesting = 0, steps: ShellStep[] = []): ShellStep[] {
  for (const part of shellParts(command)) {
    const at = programIndex(part.words);
    if (at >= part.words.length) continue;
    const invoked = part.words[at]!;
    const program = traitsOf(invoked) ? invoked : baseName(invoked).toLowerCase();
    const traits = traitsOf(program);
    const args = part.words.slice(at + 1);
    const script = traits & Trait.Shell && nesting < MOST_NESTING ? scriptIndex(args) : 0;
    if (script > 0) shellStepsOf(args[script] ?? '', cwd, nesting + 1, steps);
    else if (!(traits & Trait.Steers))
      steps.push({ part, invoked, program, traits, args, verb: verbOf(program, traits, args), cwd });
    else if (program === 'cd' && args.length > 0 && PATH.test(args[0]!)) cwd = resolvePath(args[0]!, cwd);
  }
  return steps;
}
