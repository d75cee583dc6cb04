// A tape is one value's fields in the order of its layout. It is quick to make, and quick to hand to another thread.
import { entryOf } from '../../model/collections';
import { isListLayout, type Layout, type RecordLayout } from './layout';
import { doubled } from './numbers';

export interface Tape {
  /** NaN stands for null. A list has its length before its items. */
  readonly numbers: Float64Array;
  readonly texts: readonly (string | null)[];
}

/** The fields of a record that is null are recorded too, as undefined, so that all its columns keep in step. */
type Recorder = (value: never) => void;

type Fields = Readonly<Record<string, unknown>> | null | undefined;

// The tape that is being made. Its numbers' room is used again for the next.
let numbers = new Float64Array(1 << 12);
let length = 0;
let texts: (string | null)[] = [];

function recordNumber(value: number | null | undefined): void {
  if (length === numbers.length) numbers = doubled(numbers);
  numbers[length++] = value ?? NaN;
}

const recordFlag = (value: unknown) => recordNumber(value ? 1 : 0);
const recordText = (value: string | null | undefined) => void texts.push(value ?? null);
const recordJson = (value: unknown) => recordText(JSON.stringify(value ?? null));

const LEAVES = { number: recordNumber, flag: recordFlag, text: recordText, json: recordJson };

function restOf(record: Fields, layout: RecordLayout): Fields {
  const rest: Record<string, unknown> = {};
  for (const name in record) if (!Object.hasOwn(layout, name) || layout[name] === 'rest') rest[name] = record[name];
  return rest;
}

function recordRecorder(layout: RecordLayout): Recorder {
  const fields = Object.entries(layout).map(([name, kind]) => ({ name, kind, record: recorderFor(kind) }));
  return (value: Fields) => {
    for (let i = 0; i < fields.length; i++) {
      const { name, kind, record } = fields[i]!;
      // Most fields are of the first two kinds, and a direct call is much the quicker.
      if (kind === 'number') recordNumber(value?.[name] as number);
      else if (kind === 'text') recordText(value?.[name] as string);
      else record((kind === 'presence' ? value : kind === 'rest' ? restOf(value, layout) : value?.[name]) as never);
    }
  };
}

function recorderFor(layout: Layout): Recorder {
  if (typeof layout === 'string') return LEAVES[layout === 'presence' ? 'flag' : layout === 'rest' ? 'json' : layout];
  if (!isListLayout(layout)) return recordRecorder(layout);
  const record = recorderFor(layout[0]);
  return (items: readonly never[] = []) => {
    recordNumber(items.length);
    for (let i = 0; i < items.length; i++) record(items[i]!);
  };
}

const recorders = new Map<Layout, Recorder>();

export function tapeOf(layout: Layout, value: unknown): Tape {
  [length, texts] = [0, []];
  entryOf(recorders, layout, recorderFor)(value as never);
  return { numbers: numbers.slice(0, length), texts };
}
