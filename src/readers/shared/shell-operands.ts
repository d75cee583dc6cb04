// Which of a program's arguments are files. The others can quote the conversation, so in doubt a word is no file.

interface Syntax {
  /** Letters of short options that take no value, and of those that do. */
  readonly flags: string;
  readonly valued?: string;
  /** Long options that take no value. Any other is taken to have one. */
  readonly longFlags?: RegExp;
  /** The options that give its pattern or script. Without one, that is its first operand. */
  readonly script?: RegExp;
}

const DIGITS = '0123456789';
const MATCH_FLAGS =
  /^--(?:no-[\w-]+|(?:ignore|smart)-case|case-sensitive|line-number|recursive|fixed-strings|(?:extended|perl|word|line)-regexp|files-with(?:out)?-match(?:es)?|count|invert-match|only-matching|with-filename|hidden|multiline|pcre2|quiet|text)$/;
const GIVES_PATTERN = /^(?:-[ef]|--regexp|--file)$/;

const GREP: Syntax = {
  flags: `abcEFGhHiIlLnoPqrRsTUvwxzZ${DIGITS}`,
  valued: 'ABCdDefm',
  longFlags: MATCH_FLAGS,
  script: GIVES_PATTERN,
};
const AG: Syntax = { flags: 'chHilLnQrsSuvw', valued: 'm', script: /^--match$/ };
const HEAD: Syntax = { flags: `fFqrvz${DIGITS}`, valued: 'cns' };
const PAGER: Syntax = { flags: 'FNRSX' };

const SYNTAX = new Map<string, Syntax>(
  Object.entries({
    grep: GREP,
    egrep: GREP,
    fgrep: GREP,
    rg: { ...GREP, flags: '.0abcFHiIlLnNopPqsSuUvwxz', valued: 'ABCdeEfgjmMrtT' },
    ag: AG,
    ack: AG,
    sed: {
      flags: 'Einrsuz',
      valued: 'efl',
      longFlags: /^--(?:in-place|quiet|silent|regexp-extended)$/,
      script: /^(?:-[ef]|--expression|--file)$/,
    },
    perl: { flags: `ailnpw${DIGITS}`, valued: 'eEFIMm', script: /^-[eE]$/ },
    cat: { flags: 'AbeEnstTuv', longFlags: /^--number$/ },
    head: HEAD,
    tail: HEAD,
    less: PAGER,
    more: PAGER,
    nl: { flags: 'p', valued: 'bdfhilnsvw' },
    bat: { flags: 'Anp', valued: 'Hlr', longFlags: /^--(?:plain|number)$/ },
    tee: { flags: 'aip', longFlags: /^--append$/ },
  }),
);

/** It can stand for any number of words, options among them. */
const EXPANSION = /^(?:\$(?:@|\w{2,}|\{[^}]*\}|\(.*\))|`.*`)$/s;
/** The backup's ending in `sed -i.bak`, and in BSD's `sed -i .bak`. */
const BACKUP_ENDING = /^[.~][\w.~-]*$/;

interface Option {
  /** Of several letters in one word, the one that takes a value. */
  readonly name: string;
  readonly takesNext: boolean;
}

/** Null for an unknown letter, after which there is no telling what the other words are. */
function optionIn(word: string, { flags, valued, longFlags }: Syntax): Option | null {
  if (word.startsWith('--')) {
    const name = word.split('=', 1)[0]!;
    return { name, takesNext: name === word && !longFlags?.test(name) };
  }
  for (let i = 1; i < word.length; i++) {
    const letter = word[i]!;
    if (valued?.includes(letter)) return { name: `-${letter}`, takesNext: i === word.length - 1 };
    if (word[i - 1] === 'i' && BACKUP_ENDING.test(word.slice(i))) break;
    if (!flags.includes(letter)) return null;
  }
  return { name: word, takesNext: false };
}

function unixFiles(args: readonly string[], syntax: Syntax): string[] {
  const operands: string[] = [];
  let hasScript = syntax.script === undefined;
  for (let i = 0; i < args.length; i++) {
    const word = args[i]!;
    if (word === '--') {
      operands.push(...args.slice(i + 1));
      break;
    }
    if (!word.startsWith('-')) {
      operands.push(word);
      continue;
    }
    const option = optionIn(word, syntax);
    if (option === null) return [];
    hasScript ||= syntax.script!.test(option.name);
    // What may be an option is read as one, or its own value would pass for a file.
    if (option.takesNext && !/^-\D/.test(args[i + 1] ?? '')) i++;
  }
  if (hasScript) return operands;
  const script = operands.findIndex((word) => !EXPANSION.test(word) && !BACKUP_ENDING.test(word));
  return script < 0 ? [] : operands.slice(script + 1);
}

/** PowerShell names its arguments, but for the first. That of `Select-String` is the pattern. */
function powerShellFiles(program: string, args: readonly string[]): string[] {
  const named = args.filter((word) => !/^-(?:raw|force|wait)$/i.test(word));
  return named.filter((_, i) => (i === 0 ? program === 'get-content' : /^-(?:literal)?path$/i.test(named[i - 1]!)));
}

export function fileOperands(program: string, args: readonly string[]): string[] {
  if (program === 'get-content' || program === 'select-string') return powerShellFiles(program, args);
  const syntax = SYNTAX.get(program);
  return syntax ? unixFiles(args, syntax) : [];
}
