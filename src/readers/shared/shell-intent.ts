import type { ToolIntent } from '../../model/facts';
import { baseName, resolvePath } from '../../model/paths';
import * as programs from './shell-programs';
import { shellParts, type ShellPart } from './shell-syntax';

const MOST_NESTING = 3;
const MOST_PATHS = 40;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const SUBCOMMAND = /^[a-z][\w:.-]{0,29}$/i;
/** What follows an unknown option may be its value, such as a key, so only a plain word passes for a subcommand. */
const PLAIN_WORD = /^[a-z:-]{1,20}$/;
const TAKES_PRIVATE_VALUE = /^-u$|^--[\w-]*(?:token|password|secret|key|user|username|context|namespace)$/;
const PROGRAM = /^[\w.+[-]{1,30}$/;
/** No option, number, variable, pattern or script. */
const PATH = /^(?![-+]|\d+$|\/dev\/)[^$*?`\n{}|;=]{1,300}$/;
const UNCOUNTABLE_MATCHES = /^-[a-zA-Z]*[ABCcq]|^--(?:count|context|after|before|json|quiet)/;

interface Step extends ShellPart {
  readonly program: string;
  readonly args: string[];
  readonly cwd: string | null;
}

/** The parts that do something, without variable settings and wrappers, each with the folder that it runs in. */
function stepsOf(command: string, cwd: string | null, nesting = 0): Step[] {
  const steps: Step[] = [];
  for (const { words, outputs, piped, overridden } of shellParts(command)) {
    let at = 0;
    for (; at < words.length; at++) {
      const word = words[at]!;
      if (at + 1 < words.length && programs.TWO_WORD_WRAPPERS.get(word) === words[at + 1]) at++;
      else if (at > 0 && word[0] === '-' && TAKES_PRIVATE_VALUE.test(word)) at++;
      else if (!programs.WRAPPERS.has(word) && !ASSIGNMENT.test(word) && !(at > 0 && /^[-\d]/.test(word))) break;
    }
    if (at >= words.length) continue;
    const program = baseName(words[at]!).toLowerCase();
    const args = words.slice(at + 1);
    const script = programs.SHELLS.has(program) ? args.findIndex((arg) => /^-(?:[a-z]*c|command)$/i.test(arg)) + 1 : 0;
    if (script > 0 && nesting < MOST_NESTING) steps.push(...stepsOf(args[script] ?? '', cwd, nesting + 1));
    else if (program === 'cd' && PATH.test(args[0] ?? '')) cwd = resolvePath(args[0]!, cwd);
    else if (!programs.STEERING.has(program))
      steps.push({ words: at > 0 ? words.slice(at) : words, outputs, piped, overridden, program, args, cwd });
  }
  return steps;
}

const operandsOf = (args: readonly string[]): string[] =>
  args.filter((arg, i) => !arg.startsWith('-') && !(i > 0 && programs.OPTIONS_WITH_VALUE.has(args[i - 1]!)));

function isOptionValue(word: string, before = ''): boolean {
  if (before[0] !== '-' || before.includes('=')) return false;
  return programs.OPTIONS_WITH_VALUE.has(before) || TAKES_PRIVATE_VALUE.test(before) || !PLAIN_WORD.test(word);
}

function verbOf({ program, args }: Step): string | null {
  if (!PROGRAM.test(program)) return null;
  if (args[0] === '-m' && programs.INTERPRETERS.has(program) && SUBCOMMAND.test(args[1] ?? '')) return args[1]!;
  if (!programs.RUNNERS.has(program)) return program;
  const [first = '', second = ''] = args.filter(
    (arg, i) => arg[0] !== '-' && !arg.includes('=') && !isOptionValue(arg, args[i - 1]),
  );
  if (!SUBCOMMAND.test(first)) return program;
  return (first === 'run' || program === 'gh') && SUBCOMMAND.test(second)
    ? `${program} ${first} ${second}`
    : `${program} ${first}`;
}

/** The file that a step runs, as a program or through an interpreter. */
function scriptOf({ program, words, args }: Step): string | undefined {
  if (!programs.INTERPRETERS.has(program))
    return words[0]!.includes('/') && !words[0]!.includes('bin/') ? words[0] : undefined;
  return args.some((arg) => /^-[cemp]$/.test(arg)) ? undefined : args.find((arg) => /\.\w{1,4}$/.test(arg));
}

function isCheck({ program, args }: Step, verb: string, script: string | undefined): boolean {
  const isByName =
    verb.includes(' ') &&
    program !== 'git' &&
    program !== 'gh' &&
    programs.CHECK_WORD.test(verb.slice(verb.lastIndexOf(' ') + 1));
  const checks =
    isByName ||
    programs.CHECKERS.has(verb) ||
    (script !== undefined && programs.TEST_FILE.test(script)) ||
    (program === 'node' && (args.includes('--test') || args.includes('--check')));
  return checks && !args.includes('--version') && !args.includes('--help');
}

/** As in `npm test | tail`, `npm test; git status` and `npm test || echo failed`. */
const losesStatus = (steps: readonly Step[], check: number, command: string): boolean =>
  steps
    .slice(check, -1)
    .some(({ piped, overridden }) =>
      piped ? !command.includes('pipefail') : overridden && !/\bset -\w*e|\bexit\b/.test(command),
    );

function rowsYielded(steps: readonly Step[]): ToolIntent['yields'] {
  const isOnePipeline = steps.every(
    (step, i) => i === 0 || (steps[i - 1]!.piped && programs.LINE_FILTERS.has(step.program)),
  );
  const listsMatches = programs.FINDERS.has(steps[0]!.program)
    ? !steps[0]!.args.includes('-exec')
    : !steps.some(
        ({ program, args }) => programs.MATCHERS.has(program) && args.some((arg) => UNCOUNTABLE_MATCHES.test(arg)),
      );
  return isOnePipeline && listsMatches ? 'lines' : 'uncountable';
}

function notePaths(list: string[], words: readonly string[], { cwd }: Step): void {
  for (const word of words) if (list.length < MOST_PATHS && PATH.test(word)) list.push(resolvePath(word, cwd));
}

/** What a shell command does. */
export function shellIntent(command: string, cwd: string | null): ToolIntent {
  const steps = stepsOf(command, cwd);
  const reads: string[] = [];
  const writes: string[] = [];
  const runs: string[] = [];
  const searched: string[] = [];
  let firstVerb: string | null = null;
  let edits = false;
  let checks = false;
  let onlyLooks = steps.length > 0;
  let searchesAt = -1;
  let queries = false;
  let statusLost = false;
  let commits = false;

  for (let i = 0; i < steps.length; i++) {
    const step = steps[i]!;
    const { program, args } = step;
    const verb = verbOf(step);
    const inPlace = (program === 'sed' || program === 'perl') && args.some((arg) => /^-[a-z]?i|^--in-place/.test(arg));
    const script = scriptOf(step);
    const matches = programs.MATCHERS.has(program);
    const isSearch =
      programs.FINDERS.has(program) || verb === 'git grep' || (matches && !(i > 0 && steps[i - 1]!.piped));

    if (inPlace) notePaths(writes, operandsOf(args).slice(1), step);
    else if (programs.READERS.has(program)) notePaths(reads, operandsOf(args).slice(program === 'sed' ? 1 : 0), step);
    else if (isSearch && matches) notePaths(searched, operandsOf(args).slice(1), step);
    if (script !== undefined) notePaths(runs, [script], step);
    // Output that is only kept in a file, such as a test log, edits nothing.
    if (programs.PRINTERS.has(program)) notePaths(writes, step.outputs, step);
    else if (program === 'tee' && !checks) notePaths(writes, operandsOf(args), step);

    if (i === 0) firstVerb = verb;
    if (isSearch && searchesAt < 0) searchesAt = i;
    if (verb !== null && isCheck(step, verb, script)) {
      checks = true;
      statusLost = losesStatus(steps, i, command);
    }
    edits ||= inPlace || program === 'apply_patch' || writes.length > 0;
    queries ||= programs.QUERIERS.has(program) || (program === 'gh' && (args[0] === 'api' || args.includes('--json')));
    commits ||= verb === 'git commit';
    onlyLooks &&=
      isSearch ||
      matches ||
      programs.READERS.has(program) ||
      programs.INSPECTORS.has(program) ||
      programs.INSPECTING_VERBS.has(verb ?? '');
  }

  return {
    role: steps.length > 0 && steps.every(({ program }) => program === 'sleep') ? 'wait' : 'shell',
    action: edits ? 'edit' : checks ? 'check' : onlyLooks ? 'look' : 'other',
    verb: firstVerb,
    subject: null,
    reads,
    writes,
    runs,
    searched,
    searches: searchesAt >= 0,
    yields: searchesAt === 0 ? rowsYielded(steps) : searchesAt > 0 ? 'uncountable' : queries ? 'rows' : null,
    answersWithStatus: programs.ANSWERERS.has(steps.at(-1)?.program ?? '') && !checks,
    statusLost,
    commits,
    waitMs: steps[0]?.program === 'sleep' ? parseFloat(steps[0].args[0] ?? '') * 1000 : null,
  };
}
