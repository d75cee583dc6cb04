import { baseName } from '../../model/paths';
import type { ToolCall } from '../../model/session';
import { toolLabel } from './detector';

export const SHOWS_DIFF = /^(?:git (?:diff|show)|gh pr diff)$/;

/** A command of several parts is logged by its first, and these only print a heading. */
const HEADINGS = /^(?:echo|printf|pwd)$/;

/** Causes whose output has a shorter form. */
const QUIET_FORMS: readonly (readonly [RegExp, string])[] = [
  [/^search$/, 'Search for file names or counts first, leave out generated folders, and narrow the pattern.'],
  [/^shell$/, 'Keep the output of shell commands short: filter it, or send it to a file and search that.'],
  [SHOWS_DIFF, 'Look at a diff with `--stat` or `--name-only` first, then only at the files that matter.'],
  [/^git log/, 'Run `git log` with `--oneline` and `-n`.'],
  [/^(?:ls|tree)$/, 'List files one folder at a time, or pipe the list through `head`.'],
  [/^pytest/, 'Run `pytest` with `-q --tb=short`.'],
  [/^go test/, 'Run `go test` without `-v`, and with `-run` when you look into one failure.'],
  [/^cargo (?:build|check|clippy|test)/, 'Run `cargo` with `--quiet --message-format=short`.'],
];

/** What printed so much. Of a command's parts, a search is the likeliest. */
export function causeOf(toolCall: ToolCall): string {
  const label = toolLabel(toolCall);
  return toolCall.fact.searches ? 'search' : HEADINGS.test(label) ? 'shell' : label;
}

/** An instruction that would have kept a tool call's output short. */
export function remedyFor(toolCall: ToolCall, generated: string | undefined): string {
  const { reads, searches, verb } = toolCall.fact;
  if (generated !== undefined) return `Don't read generated files such as ${baseName(generated)} whole: search them.`;
  if (reads.length > 0 && !searches) return 'Search a long file first, then read only the lines that you need.';
  const cause = causeOf(toolCall);
  const quietForm = QUIET_FORMS.find(([causes]) => causes.test(cause));
  if (quietForm) return quietForm[1];
  return verb === null
    ? `Ask ${cause} for less at a time: use its filters and limits.`
    : `Send the output of \`${cause}\` to a file, and read only its end or what a search finds in it.`;
}
