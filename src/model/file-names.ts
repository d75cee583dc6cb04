// A word of a shell command can be a file's name, or a pattern or script that quotes the conversation. Version 0.1.0
// stored some of the latter as paths, so whatever leaves the machine checks such a path again.
import type { FindingOf } from './finding';
import { baseName } from './paths';

const FILE_NAME = /^[\p{L}\p{N}_.@+()[\]-]*\.[a-z][a-z\d]{0,11}$|^(?:[A-Z][a-z]+file|README|LICENSE)$/u;
const SCRIPT_ENDING = /\.(?:[cm]?[jt]sx?|py|rb|php|pl|t|(?:ba|z)?sh)$/;
/** As in `s/old/new.js/`, `1,9y/a/b/`, `s#a#b/c.js` and `3i import ./cart.js`. */
const SED_COMMAND = /(?:^|\/)[\d$,!]*(?:(?:[sy]|tr)[/#,:@~%!]|[aicrw][ \\])/;
/** But not `logo@2x.png`. */
const MAIL_ADDRESS = /[^/]@(?![\d.]+x\.)[\p{L}\p{N}-]+\.[^/]+$/u;

export const looksLikeFile = (path: string): boolean =>
  FILE_NAME.test(baseName(path)) && !SED_COMMAND.test(path) && !MAIL_ADDRESS.test(path);

export const looksLikeScript = (path: string): boolean => SCRIPT_ENDING.test(path) && looksLikeFile(path);

/** An oversized output is named after the file that was read, or else after a tool or a command. */
const TOOL_NAME = /^[\w .:+-]+$/;

const namesDoubtfulFile = ({ kind, subject }: FindingOf<string>) =>
  (kind === 'repeat-read' || (kind === 'oversized-output' && !TOOL_NAME.test(subject))) && !looksLikeFile(subject);

/** For text that may quote these findings. */
export function withoutDoubtfulFiles(text: string, findings: readonly FindingOf<string>[]): string {
  const without = (rest: string, { subject }: FindingOf<string>) =>
    rest.replace(new RegExp(`(?<!\\w)${subject.replace(/\W/g, '\\$&')}(?!\\w)`, 'g'), 'a file');
  return findings.filter(namesDoubtfulFile).reduce(without, text);
}
