// Splits a shell command into its parts. It reads enough of the syntax to tell what a command does, and runs nothing.

export interface ShellPart {
  /** Without their quotes. */
  readonly words: string[];
  /** Files that its output is sent to. */
  readonly outputs: string[];
  /** Whether its output goes into the next part. */
  readonly piped: boolean;
  /** Whether the next part runs even if this one fails, so that its status is not the command's. */
  readonly overridden: boolean;
}

const SPACE = 0x20;
const HASH = 0x23;
const MOST_PARTS = 200;
const MOST_CHARACTERS = 100_000;

/** A word: plain characters, escapes, quoted strings and substitutions. An unclosed one runs to the end. */
const WORD =
  /(?:[^\s;&|<>()'"\\`$]+|\\[^]?|'[^']*'?|"[^"\\]*(?:\\[^]?[^"\\]*)*"?|`[^`]*`?|\$'(?:[^'\\]+|\\[^]?)*'?|\$\((?:[^()]+|\([^()]*\)?)*\)?|\$)+/y;
/** An operator or a comment. */
const OPERATOR = /#[^\n]*|&&|\|\||\|&?|<<<|<<-?|&>>?|>&[\d-]*|>[>|]?|[^]/y;
const QUOTING = /\\([^])|'([^']*)'?|"([^"\\]*(?:\\[^]?[^"\\]*)*)"?/g;
/** 1 for a character that is part of a word as it stands, 0 for one that ends it, and 2 where only `WORD` can tell. */
const PLAIN = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /['"\\`$]/.test(character) ? 2 : Number(/[^\s;&|<>()]/.test(character));
});
/** As in `git commit -m "$(cat <<'EOF' … EOF)"`. A quote in its text would end the word, and the rest pass for commands. */
const SUBSTITUTED_DOCUMENT = /\$\(cat <<-? ?(['"]?)(\w+)\1\n[^]*?(?:\n\s{0,20}\2\s{0,20}\)|$)/g;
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
  for (let end = command.indexOf('\n', at + 1); end >= 0; end = command.indexOf('\n', at + 1)) {
    if (end - at < delimiter.length + 20 && command.slice(at, end).trim() === delimiter) return end;
    at = end;
  }
  return command.length;
}

class Splitter {
  readonly parts: ShellPart[] = [];
  private words: string[] = [];
  private outputs: string[] = [];
  /** The operator whose operand the next word is. */
  private redirection: 'input' | 'output' | 'arrow' | 'document' | null = null;
  private delimiter: string | null = null;
  private openParentheses = 0;
  /** As in `names=(a b)`, whose words are no command. */
  private isInArray = false;
  private at = 0;

  constructor(private readonly command: string) {
    while (this.at < command.length && this.parts.length < MOST_PARTS) {
      const word = this.word();
      if (word !== null) this.take(word);
      else if (this.at < command.length) this.operator();
    }
    this.endPart('&&');
  }

  /** Skips blanks, and reads the word that follows if one does. */
  private word(): string | null {
    const { command } = this;
    let start = this.at;
    while (start < command.length && command.charCodeAt(start) === SPACE) start++;
    this.at = start;
    let end = start;
    let kind = 0;
    for (; end < command.length; end++) {
      const code = command.charCodeAt(end);
      kind = code < 128 ? PLAIN[code]! : 2;
      if (kind !== 1) break;
    }
    if (end > start && command.charCodeAt(start) === HASH) return null;
    if (kind === 2) {
      WORD.lastIndex = start;
      if (!WORD.test(command)) return null;
      this.at = WORD.lastIndex;
      return unquote(command.slice(start, this.at));
    }
    this.at = end;
    return end === start ? null : command.slice(start, end);
  }

  private take(word: string): void {
    if (this.isInArray) return;
    if (this.redirection !== null) return this.redirect(word);
    const isDescriptor = word.length === 1 && word <= '9' && this.command.startsWith('>', this.at);
    if (word !== '' && !isDescriptor) this.words.push(word);
  }

  private redirect(operand: string): void {
    if (this.redirection === 'document') this.delimiter = operand;
    else if (this.redirection === 'output') this.outputs.push(operand);
    this.redirection = null;
  }

  private operator(): void {
    const { command, at, delimiter } = this;
    OPERATOR.lastIndex = at;
    OPERATOR.test(command);
    this.at = OPERATOR.lastIndex;
    const operator = command.slice(at, this.at);
    if (operator === '\n' && delimiter !== null) {
      this.at = afterHereDocument(command, at, delimiter);
      this.delimiter = null;
    }
    if (/^[#\t\r]|^>&/.test(operator)) return;
    const before = command.charAt(at - 1);
    if (this.isInArray || (operator === '(' && before === '=')) this.isInArray = operator !== ')';
    else if (operator === '(' || operator === ')') this.parenthesis(operator);
    // In `echo a -> b` the shell does write a file, but its name is a word of the text.
    else if (operator.includes('>')) this.redirection = before === '-' || before === '=' ? 'arrow' : 'output';
    else if (operator.startsWith('<')) this.redirection = /^<<-?$/.test(operator) ? 'document' : 'input';
    else this.endPart(operator);
  }

  private parenthesis(operator: '(' | ')'): void {
    if (operator === ')' && this.openParentheses === 0) return this.dropCasePatterns();
    this.openParentheses += operator === '(' ? 1 : -1;
    this.endPart(operator);
  }

  /** Those of `a | b)`, which have been taken for a pipeline. */
  private dropCasePatterns(): void {
    this.words = [];
    while (this.parts.at(-1)?.piped) this.parts.pop();
  }

  private endPart(operator: string): void {
    const { words, outputs } = this;
    if (words.length === 0) return;
    const piped = operator === '|' || operator === '|&';
    this.parts.push({ words, outputs, piped, overridden: operator !== '&&' && operator !== ')' });
    this.words = [];
    this.outputs = [];
  }
}

export const shellParts = (command: string): ShellPart[] =>
  new Splitter(command.slice(0, MOST_CHARACTERS).replace(SUBSTITUTED_DOCUMENT, '$(cat)')).parts;
