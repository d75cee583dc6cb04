// From the settings file's text to the settings that are valid, and the mistakes among the rest.
// The build makes this a bundle of its own, so that zod and the parser are loaded only where there is a file.
import { findNodeAtLocation, getNodeValue, parseTree, type JSONPath, type Node, type ParseError } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { nearest } from '../model/nearest';
import { inWords } from './agent-files/json';
import { settingsSchema, type WrittenSettings } from './schema';

export interface Mistake {
  /** The top-level key that it lies under. Null if the whole file is unusable. */
  readonly name: string | null;
  /** For an unknown key, the nearest one that is known in its place. */
  readonly nearestKey?: string;
  /** Counted from 1. */
  readonly line: number;
  /** What is wrong, as a sentence. */
  readonly reason: string;
}

export interface Checked {
  readonly valid: WrittenSettings;
  readonly mistakes: readonly Mistake[];
}

type Problem = Pick<Mistake, 'reason' | 'nearestKey'> & { readonly path: JSONPath };

/** `prices[2].input` */
const spelled = (path: JSONPath) =>
  path.map((step, i) => (typeof step === 'number' ? `[${step}]` : i === 0 ? step : `.${step}`)).join('');

function keysAt(schema: z.core.$ZodType, path: JSONPath): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const [step, ...rest] = path;
  if (def.type === 'optional') return keysAt(def.innerType, path);
  if (def.type === 'array') return keysAt(def.element, rest);
  if (def.type === 'record') return keysAt(def.valueType, rest);
  const { shape } = def as z.core.$ZodObjectDef;
  return step === undefined ? Object.keys(shape) : keysAt(shape[step]!, rest);
}

function problemsOf(issue: z.core.$ZodIssue, schema: z.core.$ZodType): Problem[] {
  const path = issue.path as JSONPath;
  if (issue.code !== 'unrecognized_keys') {
    const found = issue.input === undefined ? 'and is missing' : `not ${JSON.stringify(issue.input)}`;
    return [{ path, reason: `${spelled(path)} takes ${issue.message}, ${found}.` }];
  }
  return issue.keys.map((key) => {
    const [nearestKey] = nearest(key, keysAt(schema, path), 1);
    const reason = `${spelled([...path, key])} is not a setting. Did you mean "${nearestKey}"?`;
    return { path: [...path, key], nearestKey, reason };
  });
}

/** An unknown key explains a missing one. Of other mistakes, each setting's first is enough to be told. */
function worthTelling(problems: readonly Problem[]): Problem[] {
  const told = problems.filter(({ nearestKey }) => nearestKey !== undefined);
  for (const problem of problems) if (!told.some(({ path }) => path[0] === problem.path[0])) told.push(problem);
  return told;
}

/** A mistake in a list costs its whole entry, since half a price or half a judge is wrong. Elsewhere it costs its key. */
function without(value: unknown, paths: readonly JSONPath[]): unknown {
  if (paths.length === 0) return value;
  const under = (step: string | number) => paths.filter(([first]) => first === step).map((path) => path.slice(1));
  if (Array.isArray(value)) return value.filter((_, i) => under(i).length === 0);
  const kept = Object.entries(value as object).filter(([key]) => under(key).every((path) => path.length > 0));
  return Object.fromEntries(kept.map(([key, field]) => [key, without(field, under(key))]));
}

/** A key that stands twice in one object hides its first value. */
function repeatedKeys(node: Node, path: JSONPath = []): { path: JSONPath; at: Node }[] {
  const children = node.children ?? [];
  if (node.type === 'array') return children.flatMap((entry, i) => repeatedKeys(entry, [...path, i]));
  const keys = children.map((property) => property.children![0]!.value as string);
  return children.flatMap((property, i) => {
    const inner = [...path, keys[i]!];
    return keys.indexOf(keys[i]!) < i ? { path: inner, at: property } : repeatedKeys(property.children![1]!, inner);
  });
}

/** The value at a path, or what should have held it. */
const nodeNear = (root: Node, path: JSONPath): Node =>
  findNodeAtLocation(root, path) ?? nodeNear(root, path.slice(0, -1));

export function checkSettings(text: string, agents: readonly string[]): Checked {
  const lineOf = ({ offset }: { offset: number }) => text.slice(0, offset).split(/\r\n?|\n/).length;
  const unusable = (line: number, reason: string) => ({ valid: {}, mistakes: [{ name: null, line, reason }] });
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) return unusable(lineOf(errors[0]), `the JSON can't be read: ${inWords(errors[0])}.`);
  if (!root) return { valid: {}, mistakes: [] };
  if (root.type !== 'object') return unusable(lineOf(root), 'the settings must be a JSON object, in curly braces.');

  const schema = settingsSchema(agents);
  const written: unknown = getNodeValue(root);
  const issues = schema.safeParse(written, { reportInput: true }).error?.issues ?? [];
  const problems = issues.flatMap((issue) => problemsOf(issue, schema));
  const badPaths = problems.map(({ path }) => path);
  const mistakes = [
    ...worthTelling(problems).map((problem) => ({ ...problem, at: nodeNear(root, problem.path) })),
    ...repeatedKeys(root).map((key) => ({ ...key, reason: `${spelled(key.path)} repeats an earlier key.` })),
  ].map(({ path, at, ...mistake }) => ({ ...mistake, name: String(path[0]), line: lineOf(at) }));
  return { valid: schema.parse(without(written, badPaths)), mistakes };
}
