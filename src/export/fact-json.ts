// A fact as an export writes it: plain JSON, without its place in a log and without what is null, false or empty.
import type { Fact, FactOf } from '../model/facts';
import { FACT_TYPES, FACT_ENCODINGS, type Encoding } from '../store/fact-encoding';

type Json = Record<string, unknown>;
type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === 'string';
const isWhole: Test = Number.isSafeInteger;
const isAmount: Test = (value) => typeof value === 'number' && value >= 0 && value <= 1e15;
const isListOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);
const isOneOf =
  <Word extends string | null>(words: Record<NonNullable<Word>, 1>): Test =>
  (value) =>
    Object.hasOwn(words, value as string);

const TESTS: Record<Encoding, Test> = {
  id: isWhole,
  hash: isWhole,
  count: isAmount,
  integer: isWhole,
  real: isAmount,
  text: isText,
  flag: (value) => value === true,
  texts: isListOf(isText),
  hashes: isListOf(isWhole),
};

/** What analysis relies on being there. */
const REQUIRED: { readonly [T in Fact['type']]?: Readonly<Record<string, Test>> } = {
  content: {
    kind: isOneOf<FactOf<'content'>['kind']>({
      instructions: 1,
      user: 1,
      assistant: 1,
      reasoning: 1,
      tool_call: 1,
      tool_result: 1,
      image: 1,
      summary: 1,
    }),
  },
  prompt: { origin: isOneOf<FactOf<'prompt'>['origin']>({ typed: 1, scripted: 1, task: 1 }) },
  toolCall: { name: isText, role: isText, action: isText },
  toolResult: { status: isText },
  change: { toolCall: isWhole, path: isText },
  mark: { kind: isText },
};

/** A repository's address names its host and owner, so only its hash travels. */
const isExported = ([name]: [string, string]) => name !== 'address';

const FIELDS = new Map(
  FACT_TYPES.map((type) => {
    const own = Object.entries<string>(FACT_ENCODINGS[type])
      .filter(isExported)
      .map(([name, field]) => {
        return [name, TESTS[field.replace('!', '') as Encoding]] as const;
      });
    return [type as unknown, new Map([['thread', isText], ['inherited', TESTS.flag], ...own])];
  }),
);

export function factToJson(fact: Fact): Json {
  const json: Json = { type: fact.type, id: fact.id, time: fact.time };
  for (const name of FIELDS.get(fact.type)!.keys()) {
    const value = fact[name as keyof Fact] as unknown;
    const isEmpty = Array.isArray(value) ? value.length === 0 : value === '' && name === 'thread';
    if (value !== null && value !== false && !isEmpty) json[name] = value;
  }
  return json;
}

/** Null if it is no fact. A field from a later version is passed over. */
export function factFromJson(json: Json | null): Fact | null {
  const fields = FIELDS.get(json?.type);
  if (!json || !fields || !isWhole(json.id) || !isAmount(json.time)) return null;
  for (const name in json) if (fields.get(name)?.(json[name]) === false) return null;
  const required = REQUIRED[json.type as Fact['type']];
  for (const name in required) if (!required[name]!(json[name])) return null;
  json.thread ??= '';
  json.position = null;
  return json as unknown as Fact;
}
