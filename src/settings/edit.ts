// Changes one setting in the file's text, and leaves the user's comments and layout as they are.
// jsonc-parser's own `modify` won't do: it deletes the comments before an entry that it removes.
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, createScanner, getNodeValue, parseTree, visit, type Edit, type Node } from 'jsonc-parser';

const INDENT = '  ';

const endOf = ({ offset, length }: Node) => offset + length;
const keyOf = (property: Node) => property.children![0]!.value as string;
/** A copy has the usual prototype, and no field that is undefined. */
const plain = (value: unknown): unknown => JSON.parse(JSON.stringify([value]));
const holds = (node: Node, value: unknown) => isDeepStrictEqual(plain(getNodeValue(node)), plain(value));
const lineStart = (text: string, offset: number) => text.lastIndexOf('\n', offset - 1) + 1;
const indentAt = (text: string, offset: number) => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))![0];
const insertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });

function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : null;
}

function commentsWithin(text: string, node: Node): string[] {
  const comments: string[] = [];
  visit(text, {
    onComment(offset, length) {
      if (offset > node.offset && offset < endOf(node)) comments.push(text.slice(offset, offset + length));
    },
  });
  return comments;
}

/** Takes out an entry or a property with its comma, and its line if that is left blank. */
function removal(text: string, node: Node): Edit[] {
  const ownComma = commaAfter(text, node);
  const previous = node.parent!.children!.findLast((sibling) => sibling.offset < node.offset);
  const comma = ownComma ?? (previous ? commaAfter(text, previous) : null);
  const indent = indentAt(text, node.offset);
  const content = commentsWithin(text, node).reduce((kept, comment) => `${kept}${comment}\n${indent}`, '');
  const start = lineStart(text, node.offset);
  const isAlone = start + indent.length === node.offset && content === '' && /^,?\n/.test(text.slice(endOf(node)));
  const offset = isAlone ? start - 1 : node.offset;
  return [
    { offset, length: endOf(node) - offset, content },
    ...(comma === null ? [] : [{ offset: comma, length: 1, content: '' }]),
  ];
}

/** Adds a last entry, or with a key a last property, after any comment on the one before. */
function addition(text: string, parent: Node, value: unknown, key?: string): Edit[] {
  const last = parent.children!.at(-1);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const body = text.slice(parent.offset, endOf(parent) - 1);
  const at = parent.offset + body.trimEnd().length;
  const hasComma = last !== undefined && commaAfter(text, last) !== null;
  const comma = last && !hasComma ? [insertion(endOf(last), ',')] : [];
  const trailing = hasComma ? ',' : '';
  const isOneLine = !body.includes('\n');
  if (last && isOneLine) return [...comma, insertion(at, ` ${label}${JSON.stringify(value)}${trailing}`)];

  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + INDENT;
  const lines = `\n${label}${JSON.stringify(value, null, INDENT)}${trailing}`.replaceAll('\n', `\n${indent}`);
  return [...comma, insertion(at, isOneLine ? `${lines}\n${outer}` : lines)];
}

function nextListEdit(text: string, list: Node, wanted: readonly unknown[]): Edit[] {
  const entries = list.children!;
  const i = entries.findIndex((entry, i) => !holds(entry, wanted[i]));
  if (i === -1) return entries.length < wanted.length ? addition(text, list, wanted[entries.length]) : [];
  const isGone = entries.length > wanted.length || entries.slice(i + 1).some((later) => holds(later, wanted[i]));
  return isGone ? removal(text, entries[i]!) : nextEdit(text, entries[i]!, wanted[i]);
}

function nextPropertyEdit(text: string, object: Node, key: string, wanted: unknown): Edit[] {
  const property = object.children!.find((each) => keyOf(each) === key);
  if (!property) return wanted === undefined ? [] : addition(text, object, wanted, key);
  return wanted === undefined ? removal(text, property) : nextEdit(text, property.children![1]!, wanted);
}

/** One step from what a node holds towards what it should. None once it is there. */
function nextEdit(text: string, node: Node, wanted: unknown): Edit[] {
  if (holds(node, wanted)) return [];
  if (node.type === 'array' && Array.isArray(wanted)) return nextListEdit(text, node, wanted);
  if (node.type !== 'object') return [{ offset: node.offset, length: node.length, content: JSON.stringify(wanted) }];
  const fields = new Map(Object.entries(wanted as object));
  for (const key of [...node.children!.map(keyOf), ...fields.keys()]) {
    const edits = nextPropertyEdit(text, node, key, fields.get(key));
    if (edits.length > 0) return edits;
  }
  return [];
}

/** The text must be free of syntax errors, and `value` of the kind that the setting has now. Undefined removes it. */
export function withSetting(original: string, name: string, value: unknown): string {
  let text = original.replaceAll('\r\n', '\n');
  if (!parseTree(text)) text = `${text.trimEnd()}\n{}\n`.trimStart();
  for (;;) {
    const edits = nextPropertyEdit(text, parseTree(text)!, name, value);
    if (edits.length === 0) return original.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
    text = applyEdits(text, edits);
  }
}
