// A line of models, such as Claude Opus, has one name and rising versions.
import { entryOf } from '../../model/collections';
import { reducedId } from '../../model/model-id';

interface ModelName {
  readonly id: string;
  readonly line: string;
  readonly version: readonly number[];
}

const names = new Map<string, ModelName>();

function parsed(model: string): ModelName {
  const id = reducedId(model);
  const parts = id.split('-');
  const isNumber = (part: string) => /^\d+$/.test(part);
  return { id, line: parts.filter((part) => !isNumber(part)).join('-'), version: parts.filter(isNumber).map(Number) };
}

const nameOf = (model: string) => entryOf(names, model, parsed);

/** `claude-opus` for `claude-opus-4-6` */
export const lineOf = (model: string): string => nameOf(model).line;

/** `claude` for `claude-opus-4-6` */
export const familyOf = (model: string): string => lineOf(model).split('-')[0]!;

/** 4 for `claude-opus-4-6` */
export const generationOf = (model: string): number => nameOf(model).version[0] ?? 0;

/** Oldest first. */
export function byVersion(a: string, b: string): number {
  const [first, second] = [nameOf(a).version, nameOf(b).version];
  for (let i = 0; i < Math.max(first.length, second.length); i++) {
    const difference = (first[i] ?? 0) - (second[i] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

export const isSuccessor = (later: string, model: string): boolean =>
  lineOf(later) === lineOf(model) && byVersion(later, model) > 0;

export const isSameModel = (a: string | null, b: string): boolean => a !== null && nameOf(a).id === nameOf(b).id;

export const newestOf = (line: string, models: readonly string[]): string | undefined =>
  models
    .filter((model) => lineOf(model) === line)
    .sort(byVersion)
    .at(-1);
