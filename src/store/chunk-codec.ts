/* eslint-disable @typescript-eslint/no-implied-eval -- only the layout's own names enter the code */
// A chunk is the facts that one read of one source gave for one session. The code for each type of fact is compiled
// from its layout, as a loop over field names takes several times as long as reading the log did.
import type { Fact } from '../model/facts';
import { lazy } from '../model/memo';
import { ByteReader, ByteWriter } from './bytes';
import { FACT_TYPES, FACT_ENCODINGS, type Encoding } from './fact-encoding';

export type Placement = Pick<Fact, 'thread' | 'time' | 'position' | 'inherited'>;

const enum Flag {
  Type = 15,
  Inherited = 16,
  NewThread = 32,
  NoPosition = 64,
}

const MOST_FACT_BYTES = 400;
/** The year 2200. A later time is a mistake, and unknown like one before 1970. */
const LATEST_TIME = 7_258_118_400_000;

const isCount = 'typeof $==="number"&&$>=0&&$<=1e15';
/** `$` stands for a field's name. The field is written if its `test` holds, and else reads as `absent`. */
const CODE: Record<Encoding, { test: string; write: string; read: string; absent: string }> = {
  id: { test: 'typeof $==="number"', write: 'out.id($)', read: 'from.id()', absent: 'null' },
  hash: { test: 'typeof $==="number"', write: 'out.hash($)', read: 'from.hash()', absent: 'null' },
  count: { test: isCount, write: 'out.count(Math.round($))', read: 'from.count()', absent: 'null' },
  integer: {
    test: 'Number.isInteger($)&&Math.abs($)<=1e15',
    write: 'out.signed($)',
    read: 'from.signed()',
    absent: 'null',
  },
  real: { test: isCount, write: 'out.real($)', read: 'from.real()', absent: 'null' },
  text: { test: '($??null)!==last.$', write: 'out.text(last.$=$??null)', read: 'from.text()', absent: 'last.$' },
  flag: { test: '$===true', write: '', read: 'true', absent: 'false' },
  texts: { test: '$!=null&&$.length>0', write: 'out.texts($)', read: 'from.texts()', absent: 'none' },
  hashes: { test: '$!=null&&$.length>0', write: 'out.hashes($)', read: 'from.hashes()', absent: 'none' },
};

/** `last` has the texts of the chunk's last fact of the same type. */
type Encoder = (out: ByteWriter, fact: object, last: object) => void;
type Decoder = (
  from: ByteReader,
  last: object,
  thread: string,
  time: number,
  source: string,
  position: number | null,
  inherited: boolean,
  none: never[],
) => Fact;

function compile(type: Fact['type'], code: number) {
  const fields = Object.entries<string>(FACT_ENCODINGS[type]).map(([name, field], i) => {
    const { test, write, read, absent } = CODE[field.replace('!', '') as Encoding];
    const named = (template: string) => template.replaceAll('$', name);
    return {
      take: named(`const $=fact.$;if(${test})bits|=${1 << i};`),
      write: write && named(`if(bits&${1 << i})${write};`),
      read: named(`$:bits&${1 << i}?${read}:${field.endsWith('!') ? 0 : absent}`),
      noText: field === 'text' ? named('$:null,') : '',
    };
  });
  const all = (part: keyof (typeof fields)[0], glue = '') => fields.map((field) => field[part]).join(glue);
  return {
    code,
    noTexts: new Function(`return{${all('noText')}}`) as () => object,
    encode: new Function(
      'out,fact,last',
      `let bits=0;${all('take')}out.count(bits);out.id(fact.id);${all('write')}`,
    ) as Encoder,
    decode: new Function(
      'from,last,thread,time,source,position,inherited,none',
      `const bits=from.count();return{type:"${type}",id:from.id(),thread,time,source,position,inherited,${all('read', ',')}}`,
    ) as Decoder,
  };
}

const codecs = lazy(() => new Map(FACT_TYPES.map((type, code) => [type, compile(type, code)])));
const NONE: never[] = [];

export class ChunkWriter {
  private readonly out = new ByteWriter();
  private readonly codecs = codecs();
  private readonly lasts: object[] = [];
  private thread = '';
  private time = 0;
  private position = 0;

  add(type: Fact['type'], { thread, time, position, inherited }: Placement, fields: object): void {
    const { out } = this;
    const { code, encode, noTexts } = this.codecs.get(type)!;
    out.reserve(MOST_FACT_BYTES);
    const isNewThread = thread !== this.thread;
    out.count(
      code |
        (inherited ? Flag.Inherited : 0) |
        (isNewThread ? Flag.NewThread : 0) |
        (position === null ? Flag.NoPosition : 0),
    );
    if (isNewThread) out.text(String(thread));
    this.thread = thread;
    const whole = time > 0 && time < LATEST_TIME ? Math.round(time) : 0;
    out.signed(whole - this.time);
    this.time = whole;
    if (position !== null) {
      out.signed(position - this.position);
      this.position = position;
    }
    this.lasts[code] ??= noTexts();
    encode(out, fields, this.lasts[code]);
  }

  finish(): Uint8Array {
    return this.out.finish();
  }
}

export function encodeChunk(facts: readonly Fact[]): Uint8Array {
  const writer = new ChunkWriter();
  for (const fact of facts) writer.add(fact.type, fact, fact);
  return writer.finish();
}

export function decodeChunk(bytes: Uint8Array, source: string): Fact[] {
  const from = new ByteReader(bytes);
  const byCode = [...codecs().values()];
  const lasts: object[] = [];
  const facts: Fact[] = [];
  for (let thread = '', time = 0, position = 0; from.hasMore;) {
    const flags = from.count();
    if (flags & Flag.NewThread) thread = from.text()!;
    time += from.signed();
    const isPlaced = (flags & Flag.NoPosition) === 0;
    if (isPlaced) position += from.signed();
    const code = flags & Flag.Type;
    const { decode, noTexts } = byCode[code]!;
    const isInherited = (flags & Flag.Inherited) !== 0;
    const last = lasts[code] ?? noTexts();
    const fact = decode(from, last, thread, time, source, isPlaced ? position : null, isInherited, NONE);
    lasts[code] = fact;
    facts.push(fact);
  }
  return facts;
}
