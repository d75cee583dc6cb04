// Splits a shell command into its parts. It reads enough of the syntax to tell what a command does, and runs nothing.

export interface ShellPart {
  /** Without their quotes. */
  readonly words: string[];
  /** Files that its output is sent to. */
  readonly outputs: string[];
  /** Whether its output goes into the next part. */
  piped: boolean;
  /** Whether the next part runs even if this one fails, so that its status is not the command's. */
  overridden: boolean;
}

const MOST_PARTS = 200;
const MOST_CHARACTERS = 100_000;

/** A word: plain characters, escapes, quoted strings and substitutions. An unclosed one runs to the end. */
const WORD =
  /(?:[^\s;&|<>()'"\\`$]+|\\[^]?|'[^']*'?|"[^"\\]*(?:\\[^]?[^"\\]*)*"?|`[^`]*`?|\$\((?:[^()]+|\([^()]*\)?)*\)?|\$)+/y;
const OPERATOR = /&&|\|\||\|&?|<<<|<<-?|&>>?|>&[\d-]*|>[>|]?|[^]/y;
const QUOTING = /\\([^])|'([^']*)'?|"([^"\\]*(?:\\[^]?[^"\\]*)*)"?/g;
const HAS_QUOTING = /['"\\]/;
const SIMPLY_QUOTED = /^(?:'[^']*'|"[^"\\]*")$/;
const WINDOWS_PATH = /^(?:[a-z]:|\.{1,2})\\[^'"]*$/i;

function unquote(word: string): string {
  if (!HAS_QUOTING.test(word)) return word;
  if (SIMPLY_QUOTED.test(word)) return word.slice(1, -1);
  if (WINDOWS_PATH.test(word)) return word;
  return word.replace(QUOTING, (_, escaped?: string, single?: string, double?: string) =>
    escaped === '\n' ? '' : (escaped ?? single ?? double!.replace(/\\(["\\$`])/g, '$1')),
  );
}

/** The position after a here-document's body, which starts after the newline at `at`. */
function afterHereDocument(command: string, at: number, delimiter: string): number {
  for (let end; (end = command.indexOf('\n', at + 1)) >= 0; at = end) {
    if (end - at < delimiter.length + 20 && command.slice(at, end).trim() === delimiter) return end;
  }
  return command.length;
}

const emptyPart = (): ShellPart => ({ words: [], outputs: [], piped: false, overridden: false });

export function shellParts(whole: string): ShellPart[] {
  const command = whole.slice(0, MOST_CHARACTERS);
  const parts: ShellPart[] = [];
  let part = emptyPart();
  let redirection = '';
  let delimiter: string | null = null;

  for (let at = 0; at < command.length && parts.length < MOST_PARTS;) {
    const first = command[at];
    if (first === ' ' || first === '\t' || first === '\r') {
      at++;
      continue;
    }
    if (first === '#') {
      const lineEnd = command.indexOf('\n', at);
      at = lineEnd < 0 ? command.length : lineEnd;
      continue;
    }
    WORD.lastIndex = at;
    if (WORD.test(command)) {
      const word = unquote(command.slice(at, WORD.lastIndex));
      at = WORD.lastIndex;
      const isDescriptor = word.length === 1 && word <= '9' && command[at] === '>';
      if (redirection === '') {
        if (word !== '' && !isDescriptor) part.words.push(word);
      } else if (redirection === '<<' || redirection === '<<-') delimiter = word;
      else if (redirection.includes('>')) part.outputs.push(word);
      redirection = '';
      continue;
    }
    OPERATOR.lastIndex = at;
    const operator = OPERATOR.exec(command)![0];
    if (operator === '\n' && delimiter !== null) {
      at = afterHereDocument(command, at, delimiter);
      delimiter = null;
    } else at += operator.length;
    if (operator.startsWith('>&')) continue;
    if (operator.includes('>') || operator.startsWith('<')) redirection = operator;
    else if (part.words.length > 0) {
      part.piped = operator === '|' || operator === '|&';
      part.overridden = operator !== '&&' && operator !== ')';
      parts.push(part);
      part = emptyPart();
    }
  }
  if (part.words.length > 0) parts.push(part);
  return parts;
}
