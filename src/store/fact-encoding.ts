import type { Fact, FactFields } from '../model/facts';

/** A `count` is a whole number from 0, a `real` any number from 0. Anything else that a log gives is stored as unknown. */
export type Encoding = 'id' | 'hash' | 'count' | 'integer' | 'real' | 'text' | 'flag' | 'texts' | 'hashes';

/** With `!`, an absent number reads as 0. */
type Field = Encoding | `${'count' | 'hash' | 'real'}!`;

const USAGE = {
  input: 'count',
  cacheRead: 'count',
  cacheWrite: 'count',
  output: 'count',
  reasoning: 'count',
  cacheWrite1h: 'count',
  webSearches: 'count',
  model: 'text',
  provider: 'text',
  loggedUsd: 'real',
  billed: 'flag',
} as const;

/**
 * How facts lie on disk: a bit for each field that is present or, for a text, that differs from the last such fact's,
 * then those fields in this order, the commonest first. Stored history depends on it, so types and fields are only ever
 * added at the end, with a new `FORMAT`. A type has room for 30 fields.
 */
export const FACT_ENCODINGS = {
  content: {
    kind: 'text',
    bytes: 'count!',
    call: 'id',
    hash: 'hash',
    toolCall: 'id',
    givesUp: 'flag',
    part: 'text',
    label: 'text',
  },
  call: {
    ...USAGE,
    stop: 'text',
    version: 'text',
    branch: 'text',
    effort: 'text',
    window: 'count',
    tier: 'text',
    purpose: 'text',
    partial: 'flag',
    region: 'text',
    madeIn: 'text',
    surface: 'text',
  },
  toolCall: {
    name: 'text',
    args: 'hash!',
    bytes: 'count',
    call: 'id',
    role: 'text',
    action: 'text',
    verb: 'text',
    reads: 'texts',
    writes: 'texts',
    searches: 'flag',
    yields: 'text',
    searched: 'texts',
    answersWithStatus: 'flag',
    statusLost: 'flag',
    wrapper: 'id',
    subject: 'text',
    runs: 'texts',
    commits: 'flag',
    waitMs: 'count',
  },
  toolResult: {
    status: 'text',
    bytes: 'count!',
    hash: 'hash',
    lines: 'count!',
    exitCode: 'integer',
    rows: 'count',
    running: 'flag',
    abridged: 'flag',
    spawned: 'text',
    verdict: 'text',
  },
  change: {
    toolCall: 'id',
    path: 'text',
    lines: 'hash',
    place: 'integer',
    before: 'hash',
    after: 'hash',
    creates: 'flag',
  },
  mark: { kind: 'text', label: 'text', amount: 'count', target: 'id', branch: 'text', repository: 'text', url: 'text' },
  prompt: {
    origin: 'text',
    bytes: 'count!',
    hash: 'hash!',
    words: 'count!',
    cue: 'text',
    mentions: 'hashes',
    command: 'text',
    opening: 'text',
    refersBack: 'flag',
  },
  limit: { usedPercent: 'real!', windowMinutes: 'count', resetsAt: 'count', name: 'text', plan: 'text' },
  about: {
    cwd: 'text',
    root: 'text',
    branch: 'text',
    title: 'text',
    titleRank: 'count',
    parent: 'text',
    scripted: 'flag',
    role: 'text',
    spawnedBy: 'id',
    remote: 'id',
    address: 'text',
  },
  total: { ...USAGE, checkpoint: 'id', since: 'count' },
} as const satisfies { [T in Fact['type']]: Record<Exclude<keyof FactFields<T>, 'id'>, Field> };

export const FACT_TYPES = Object.keys(FACT_ENCODINGS) as Fact['type'][];
