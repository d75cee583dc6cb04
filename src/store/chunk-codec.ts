/* eslint-disable @typescript-eslint/no-implied-eval -- only the layout's own names enter the code */
// A chunk is the facts that one read of one source gave for one session. The code for each type of fact is compiled
// from its layout, as a loop over field names takes several times as long as reading the log did.
import type { Fact } from '../model/facts';
import { ByteReader, ByteWriter } from './bytes';
import { FACT_TYPES, LAYOUT, type Encoding } from './fact-layout';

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
const CODE: Record<Encoding, { present: string; write: string; read: string; absent: string }> = {
  id: { present: 'typeof $==="number"', write: 'out.real($)', read: 'from.real()', absent: 'null' },
  hash: { present: 'typeof $==="number"', write: 'out.hash($)', read: 'from.hash()', absent: 'null' },
  count: { present: isCount, write: 'out.count(Math.round($))', read: 'from.count()', absent: 'null' },
  real: { present: isCount, write: 'out.real($)', read: 'from.real()', absent: 'null' },
  text: { present: 'typeof $==="string"', write: 'out.text($)', read: 'from.text()', absent: 'null' },
  flag: { present: '$===true', write: '', read: 'true', absent: 'false' },
  texts: { present: '$!=null&&$.length>0', write: 'out.texts($)', read: 'from.texts()', absent: 'none' },
  hashes: { present: '$!=null&&$.length>0', write: 'out.hashes($)', read: 'from.hashes()', absent: 'none' },
};

type Encoder = (out: ByteWriter, fact: object) => void;
type Decoder = (
  from: ByteReader,
  thread: string,
  time: number,
  source: string,
  position: number | null,
  inherited: boolean,
  none: never[],
) => Fact;

function compile(type: Fact['type'], code: number) {
  const fields = Object.entries<string>(LAYOUT[type]).map(([name, field], i) => {
    const { present, write, read, absent } = CODE[field.replace('!', '') as Encoding];
    return {
      take: `const ${name}=fact.${name};if(${present.replaceAll('$', name)})bits|=${1 << i};`,
      write: `if(bits&${1 << i})${write.replace('$', name)};`,
      read: `${name}:bits&${1 << i}?${read}:${field.endsWith('!') ? 0 : absent}`,
    };
  });
  const all = (part: keyof (typeof fields)[0], glue = '') => fields.map((field) => field[part]).join(glue);
  return {
    code,
    encode: new Function(
      'out',
      'fact',
      `let bits=0;${all('take')}out.count(bits);out.real(fact.id);${all('write')}`,
    ) as Encoder,
    decode: new Function(
      'from,thread,time,source,position,inherited,none',
      `const bits=from.count();return{type:"${type}",id:from.real(),thread,time,source,position,inherited,${all('read', ',')}}`,
    ) as Decoder,
  };
}

let compiled: Map<Fact['type'], ReturnType<typeof compile>> | undefined;
const codecs = () => (compiled ??= new Map(FACT_TYPES.map((type, code) => [type, compile(type, code)])));
const NONE: never[] = [];

export class ChunkWriter {
  private readonly out = new ByteWriter();
  private readonly codecs = codecs();
  private thread = '';
  private time = 0;
  private position = 0;

  add(type: Fact['type'], { thread, time, position, inherited }: Placement, fields: object): void {
    const { out } = this;
    const { code, encode } = this.codecs.get(type)!;
    out.reserve(MOST_FACT_BYTES);
    const isNewThread = thread !== this.thread;
    out.count(
      code |
        (inherited ? Flag.Inherited : 0) |
        (isNewThread ? Flag.NewThread : 0) |
        (position === null ? Flag.NoPosition : 0),
    );
    if (isNewThread) out.text(String((this.thread = thread)));
    const whole = time > 0 && time < LATEST_TIME ? Math.round(time) : 0;
    out.signed(whole - this.time);
    this.time = whole;
    if (position !== null) {
      out.signed(position - this.position);
      this.position = position;
    }
    encode(out, fields);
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
  const decoders = Array.from(codecs().values(), ({ decode }) => decode);
  const facts: Fact[] = [];
  for (let thread = '', time = 0, position = 0; from.hasMore;) {
    const flags = from.count();
    if (flags & Flag.NewThread) thread = from.text();
    time += from.signed();
    const isPlaced = (flags & Flag.NoPosition) === 0;
    if (isPlaced) position += from.signed();
    facts.push(
      decoders[flags & Flag.Type]!(
        from,
        thread,
        time,
        source,
        isPlaced ? position : null,
        (flags & Flag.Inherited) !== 0,
        NONE,
      ),
    );
  }
  return facts;
}
