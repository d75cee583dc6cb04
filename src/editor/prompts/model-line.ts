interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const FRONT_MATTER = /^(---[ \t]*\r?\n(?:.*\r?\n)*?)---[ \t]*$/my;
/** A key after a table's heading, or inside a long string, is not the file's own. */
const TOML_HEAD = /^(?:"""[^]*?"""|'''[^]*?'''|(?!\n\[)[^])*/;

/** Puts `line` in place of the one that names a definition's model, or else adds it where it belongs. */
export function modelLineEdit(source: string, line: string, file: string): Replacement {
  const isToml = file.endsWith('.toml');
  FRONT_MATTER.lastIndex = 0;
  const head = isToml
    ? TOML_HEAD.exec(`\n${source}`)![0]
        .slice(1)
        .replace(/"""[^]*?"""|'''[^]*?'''/g, (text) => ' '.repeat(text.length))
    : FRONT_MATTER.exec(source)?.[1];
  if (head === undefined) return { start: 0, end: 0, text: `---\n${line}\n---\n\n` };
  const old = /^model[ \t]*[:=].*/m.exec(head);
  if (old) return { start: old.index, end: old.index + old[0].length, text: line };
  const at = isToml ? 0 : head.length;
  return { start: at, end: at, text: `${line}\n` };
}
