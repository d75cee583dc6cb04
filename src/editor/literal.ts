// The editor finds icons, links and Markdown in the text that it is given. Text from logs must show as it is.
import * as vscode from 'vscode';
import { markdownText, plainLine } from '../format/text';

const ZERO_WIDTH_SPACE = '\u200b';

/** For labels and notifications, where `$(name)` is an icon and `[text](command:…)` a link, with no common escape. */
export const literal = (text: string): string => plainLine(text).replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);

/** For Markdown, where a bare address would become a link too. */
const literalMarkdown = (text: string): string => markdownText(text).replace(/[:@#.+=-]/g, (mark) => `\\${mark}`);

export type TooltipRow = readonly [label: string, value: string];

/** A hover of a title, a table of figures and notes. Every part shows literally. */
export function tooltipOf(
  title: string,
  figures: readonly TooltipRow[],
  notes: readonly (string | null | false)[] = [],
): vscode.MarkdownString {
  const rows = figures.map(([label, value]) => `| ${literalMarkdown(label)} | &emsp;${literalMarkdown(value)} |`);
  const blocks = [
    `**${literalMarkdown(title.trim())}**`,
    ...(rows.length > 0 ? [['| | |', '|:--|--:|', ...rows].join('\n')] : []),
    ...notes.flatMap((note) => (note ? [literalMarkdown(note)] : [])),
  ];
  return new vscode.MarkdownString(blocks.join('\n\n'));
}
