// Whether a check passed, from what it printed, where a pipe or a later command hid its exit status.
// docs/quality.md gives the rules in words. When in doubt, they decide nothing.
import type { Span } from '../../io/json/span';
import { newlinesIn } from '../../io/measure';
import type { CheckVerdict, HiddenCheck } from '../../model/facts';
import { Trait } from './shell-programs';
import type { ShellStep } from './shell-steps';

/** Runners sum up last, so only this much of an output's end is decoded. */
const TAIL_BYTES = 8000;
const HEAD_DEFAULT_LINES = 10;

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');

/** .NET translates its words. A test run's total has one shape in every language, with the failures first. */
const DOTNET_ERRORS = String.raw`(?:Error\(s\)|Erro\(s\)|Erreur\(s\)|Errores|Fehler)$`;
const DOTNET_TESTS_FAILED = String.raw`^[^!\n]{1,20}! +[-–] +[^:\n]{1,20}: +`;

const FAILS = anyOf(
  // Script runners: npm, pnpm, yarn, bun, mise, turbo, make, Maven and Gradle.
  /ELIFECYCLE|^npm (?:ERR!|error) |exited with code [1-9]|failed with exit code [1-9]|ERROR +(?:task|run) failed/,
  /^g?make(?:\[\d+\])?: \*\*\* |BUILD FAIL(?:ED|URE)|^Failed to compile|^error during build/,
  // Go. A C compiler's errors have the same shape.
  /^ *--- FAIL|^ ?FAIL\b|^panic: |\.go:\d+:\d+: (?!warning|note)|^[1-9]\d* issues:|:\d+:\d+: (?:fatal )?error: /,
  new RegExp(String.raw`error (?:CS|TS)\d+|^ *[1-9]\d* ${DOTNET_ERRORS}|${DOTNET_TESTS_FAILED}[1-9]\d*, `),
  // Totals of pytest, Vitest, Jest, Playwright, Mocha, Bun and Node.
  /^(?:=+ | *(?:Tests|Test Files|Test Suites):? +| *)[1-9]\d* (?:failed|failing|fail)(?:$|,| \|| \(| in \d)/,
  /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* errors? in \d|^ +Errors +[1-9]\d* error|^\(fail\) |^[#ℹ] fail [1-9]/,
  // Cargo, unittest, RSpec, ESLint, mypy, Ruff and tsc.
  /^test result: FAILED|^error\[E\d+\]|^error: could not compile|^FAILED[ (]|^\d+ examples?, [1-9]\d* failure/,
  /problems? \([1-9]\d* errors?,|^Found [1-9]\d* errors?(?: in |\.$)|^ESLint found too many|threshold .{1,40} not met/,
);

/** Totals, which would have named any failure in the same line. */
const PASSES_IN_ALL = anyOf(
  /^0 issues\.|^ *0 fail$|^[#ℹ] fail 0$|^\d+ examples?, 0 failures|problems? \(0 errors,/,
  /^ *Tests:? +(?:\d+ (?:skipped|todo), )*[1-9]\d* passed|^(?:=+ )?[1-9]\d* passed(?:, \d+ \w+)* in \d/,
  /^Success: no issues found|^All checks passed!|BUILD SUCCESS|✓ built in |Compiled successfully|^Build succeeded/,
  new RegExp(String.raw`^ *0 ${DOTNET_ERRORS}|${DOTNET_TESTS_FAILED}0, .*`),
);

/** These hold for one package or suite, or have their failures in a line of its own. */
const PASSES_IN_PART = anyOf(
  /^ok +\t?\S+\s+(?:[\d.]+s|\(cached\))|^PASS$|^test result: ok\.|^ +Finished .{1,60} target\(s\) in /,
  /^ +[1-9]\d* pass(?:ed|ing) \(|^Ran [1-9]\d* tests? in .*\n\nOK\b/,
);

/** After the last sign of a pass, these words mean that something else went wrong. */
const TROUBLE = /(?<![\w/.-]|\b(?:0|no) )(?:errors?|fail(?:ed|ures?)?|fatal|traceback|killed|timed out)(?![\w/.-])/i;

const QUIET_PROGRAMS = 'go (?:build|vet)|tsc|vue-tsc|eslint|staticcheck|shellcheck|flake8';
const IS_QUIET = new RegExp(`^(?:${QUIET_PROGRAMS})$`);
/** A script runner echoes the command that it runs. */
const ENDS_ON_QUIET_COMMAND = new RegExp(String.raw`(?:^|\n)[>$] (?:${QUIET_PROGRAMS})(?: [^\n&|;]*)?$`);

// eslint-disable-next-line no-control-regex -- Colours are control characters.
const DECORATION = /\x1b\[[\d;?]*[a-zA-Z]|\r(?=\n)/g;
/** As mise, Maven and Turborepo begin each line. */
const TASK_PREFIX = /^(?:\[[\w:@/.-]{1,40}\] |[\w@/.-]{1,40}:(?:test|build|lint|typecheck): )/gm;
const NAMES_FAILURE = /fail|falh|err|issue|problem/i;

export const withoutColours = (text: string): string => text.replace(DECORATION, '');

/** The steps that a step's output flows through. */
function pipelineAfter(steps: readonly ShellStep[], at: number): ShellStep[] {
  const end = steps.findIndex(({ part }, i) => i >= at && !part.piped);
  return steps.slice(at + 1, end < 0 ? undefined : end + 1);
}

const keepsLines = ({ program }: ShellStep) => ['tail', 'head', 'tee', 'cat'].includes(program);

/** A search shows failures if it asks for them, or only leaves out other lines. */
function showsFailures(step: ShellStep): boolean {
  if (!(step.traits & Trait.Matches)) return keepsLines(step);
  const inverts = step.args.some((arg) => /^-[a-zA-Z]*v|^--invert/.test(arg));
  return inverts !== step.args.some((arg) => NAMES_FAILURE.test(arg));
}

const linesKeptBy = ({ args }: ShellStep) => Number(/\d+/.exec(args.join(' '))?.[0] ?? HEAD_DEFAULT_LINES);

/** What a command does to the output of its check, which is the step `at`. */
export function hiddenCheckOf(steps: readonly ShellStep[], at: number): HiddenCheck {
  const check = steps[at]!;
  const filters = pipelineAfter(steps, at);
  const head = filters.find(({ program }) => program === 'head');
  const isRedirected = [check, ...filters].some(({ part }) => part.outputs.length > 0);
  return {
    isQuiet: IS_QUIET.test(check.verb ?? ''),
    showsAll: !isRedirected && filters.every(keepsLines) && !check.part.words.includes('timeout'),
    showsFailures: filters.every(showsFailures),
    mostLines: head ? linesKeptBy(head) : null,
  };
}

function tailOf(output: Span | string): string {
  const isWhole = (typeof output === 'string' ? output.length : output.bytes) <= TAIL_BYTES;
  if (isWhole) return typeof output === 'string' ? output : output.text();
  const tail = typeof output === 'string' ? output.slice(-TAIL_BYTES) : output.tail(TAIL_BYTES);
  return tail.slice(tail.indexOf('\n') + 1);
}

/** Where the last match ends, or -1. */
function endOfLast(pattern: RegExp, text: string): number {
  const last = [...text.matchAll(pattern)].at(-1);
  return last ? last.index + last[0].length : -1;
}

/** `isAbridged` says that the agent itself left some of the output out. */
export function checkVerdict(check: HiddenCheck, output: Span | string, isAbridged = false): CheckVerdict | null {
  const text = withoutColours(tailOf(output)).replace(TASK_PREFIX, '').trimEnd();
  if (text.search(FAILS) >= 0) return 'failed';

  // Failures may well have followed the place at which the output was cut.
  const lines = typeof output === 'string' ? newlinesIn(output.trimEnd()) + 1 : output.lines;
  if (isAbridged || (text !== '' && lines >= (check.mostLines ?? Infinity))) return null;
  if (check.showsAll && (text === '' ? check.isQuiet : ENDS_ON_QUIET_COMMAND.test(text))) return 'passed';
  const passEnd = Math.max(endOfLast(PASSES_IN_ALL, text), check.showsFailures ? endOfLast(PASSES_IN_PART, text) : -1);
  return passEnd < 0 || TROUBLE.test(text.slice(passEnd)) ? null : 'passed';
}
