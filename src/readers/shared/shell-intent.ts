import type { GitCommand, ReadIntent, ToolIntent } from '../../model/facts';
import { looksLikeFile, looksLikeScript } from '../../model/file-names';
import { resolvePath } from '../../model/paths';
import { hiddenCheckOf } from './check-output';
import { withGitStep } from './git-output';
import { intentOf } from './intents';
import { fileOperands } from './shell-operands';
import { CHECK_WORD, INSPECTING_VERB, TEST_FILE, Trait, traitsOf } from './shell-programs';
import { PATH, shellStepsOf, type ShellStep } from './shell-steps';

const MOST_PATHS = 40;
const UNCOUNTABLE_MATCHES = /^-[a-zA-Z]*[ABCcq]|^--(?:count|context|after|before|json|quiet)/;
const GIVES_CODE = /^(?:-[cmp]|-[a-z]{0,3}[eE]|--eval|--print|eval)$/;
const LOOKS = Trait.Reads | Trait.Matches | Trait.Finds | Trait.Inspects;

type Draft = ReadIntent & Record<'reads' | 'writes' | 'runs' | 'searched', string[]>;

function notePath(list: string[], word: string, { cwd }: ShellStep): void {
  if (list.length < MOST_PATHS && PATH.test(word)) list.push(resolvePath(word, cwd));
}

function noteOperands(list: string[], step: ShellStep): void {
  for (const word of fileOperands(step.program, step.args)) notePath(list, word, step);
}

/** The file that a step runs, as a program or through an interpreter. */
function scriptOf({ traits, invoked, args }: ShellStep): string | undefined {
  if (!(traits & Trait.Interpreter)) return invoked.includes('/') && !invoked.includes('bin/') ? invoked : undefined;
  const first = args.find((arg) => GIVES_CODE.test(arg) || looksLikeScript(arg));
  return first === undefined || GIVES_CODE.test(first) ? undefined : first;
}

function isCheck({ program, traits, verb, args }: ShellStep, script: string | undefined): boolean {
  if (verb === null || program === 'git' || program === 'gh') return false;
  const checks =
    (verb === program ? traits : traitsOf(verb)) & Trait.Checks ||
    (traits & Trait.Runner && verb.includes(' ') && CHECK_WORD.test(verb.slice(verb.lastIndexOf(' ') + 1))) ||
    (script !== undefined && TEST_FILE.test(script)) ||
    (program === 'node' && (args.includes('--test') || args.includes('--check')));
  return checks ? !args.includes('--version') && !args.includes('--help') : false;
}

/** As in `npm test | tail`, `npm test; git status` and `npm test || true`. */
const losesStatus = (steps: readonly ShellStep[], check: number, command: string): boolean =>
  /\|\| *(?:true|:)\s*$/.test(command) ||
  steps
    .slice(check, -1)
    .some(({ part }) =>
      part.piped ? !command.includes('pipefail') : part.overridden && !/\bset -\w*e|\bexit\b/.test(command),
    );

function rowsYielded(steps: readonly ShellStep[]): ToolIntent['yields'] {
  const isOnePipeline = steps.every(
    (step, i) => i === 0 || (steps[i - 1]!.part.piped && step.traits & Trait.FiltersLines),
  );
  const listsMatches =
    steps[0]!.traits & Trait.Finds
      ? !steps[0]!.args.includes('-exec')
      : !steps.some(({ traits, args }) => traits & Trait.Matches && args.some((arg) => UNCOUNTABLE_MATCHES.test(arg)));
  return isOnePipeline && listsMatches ? 'lines' : 'uncountable';
}

const editsInPlace = ({ traits, args }: ShellStep) =>
  (traits & Trait.EditsInPlace) !== 0 && args.some((arg) => /^-[a-z]?i|^--in-place/.test(arg));

const onlyLooks = ({ traits, verb }: ShellStep) => (traits & LOOKS) !== 0 || INSPECTING_VERB.test(verb ?? '');

const queries = ({ traits, program, args }: ShellStep) =>
  (traits & Trait.Queries) !== 0 || (program === 'gh' && (args[0] === 'api' || args.includes('--json')));

function noteFiles(intent: Draft, step: ShellStep, isSearch: boolean, afterCheck: boolean): void {
  const { traits, program } = step;
  if (editsInPlace(step)) {
    intent.action = 'edit';
    noteOperands(intent.writes, step);
  } else if (traits & Trait.Reads) noteOperands(intent.reads, step);
  // A pattern that lacks its quotes falls apart into words, and no rule asks which folders were searched.
  else if (isSearch && traits & Trait.Matches)
    for (const word of fileOperands(program, step.args).filter(looksLikeFile)) notePath(intent.searched, word, step);
  // Output that is only kept in a file, such as a test log, edits nothing.
  if (traits & Trait.Prints) for (const output of step.part.outputs) notePath(intent.writes, output, step);
  else if (program === 'tee' && !afterCheck) noteOperands(intent.writes, step);
  if (program === 'apply_patch' || intent.writes.length > 0) intent.action = 'edit';
}

/** What a shell command does. */
export function shellIntent(command: string, cwd: string | null): ReadIntent {
  const steps = shellStepsOf(command, cwd);
  const intent = intentOf({ role: 'shell', reads: [], writes: [], runs: [], searched: [] }) as Draft;
  if (steps.length === 0) return intent;
  let checks = false;
  let git: GitCommand | undefined;
  for (let i = 0; i < steps.length; i++) {
    const step = steps[i]!;
    const isFed = i > 0 && steps[i - 1]!.part.piped;
    const isSearch =
      (step.traits & (isFed ? Trait.Finds : Trait.Finds | Trait.Matches)) !== 0 || step.verb === 'git grep';
    const script = scriptOf(step);
    noteFiles(intent, step, isSearch, checks);
    if (script !== undefined) notePath(intent.runs, script, step);
    if (isCheck(step, script)) {
      checks = true;
      intent.statusLost = losesStatus(steps, i, command);
      intent.hiddenCheck = intent.statusLost ? hiddenCheckOf(steps, i) : undefined;
    }
    if (isSearch && !intent.searches) intent.yields = i === 0 ? rowsYielded(steps) : 'uncountable';
    else if (queries(step)) intent.yields ??= 'rows';
    intent.searches ||= isSearch;
    intent.commits ||= step.verb === 'git commit';
    git = withGitStep(git, step);
  }
  if (git) intent.git = git;
  intent.verb = steps[0]!.verb;
  if (intent.action !== 'edit') intent.action = checks ? 'check' : steps.every(onlyLooks) ? 'look' : 'other';
  intent.answersWithStatus = (!checks || intent.statusLost) && (steps[steps.length - 1]!.traits & Trait.Answers) !== 0;
  return intent.verb === 'sleep' ? withSleep(intent, steps) : intent;
}

function withSleep(intent: ToolIntent, steps: readonly ShellStep[]): ToolIntent {
  if (steps.every(({ program }) => program === 'sleep')) intent.role = 'wait';
  intent.waitMs = parseFloat(steps[0]!.args[0] ?? '') * 1000;
  return intent;
}
