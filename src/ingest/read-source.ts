import { idOf } from '../io/hash';
import { entryOf } from '../model/collections';
import type { Fact, FactFields, FactSink, Id } from '../model/facts';
import { resolvePath } from '../model/paths';
import { canonicalRemote } from '../model/remote';
import { sessionKey, type SessionKey } from '../model/session';
import { readerOf } from '../readers';
import { BrokenSource, type ReadOutcome, type Share } from '../readers/reader';
import { ChunkWriter } from '../store/chunk-codec';
import { isKey, type NewChunk } from '../store/fact-packs';
import { linkTo } from '../store/forgetting';
import type { Source } from './discovery';
import { EarlyRollups, type EarlyAnalysis } from './early-rollups';
import { addressOf, repositoryOf } from '../readers/repository';

export interface ReadJob {
  readonly source: Source;
  readonly cursor: unknown;
  readonly share?: Share;
  /** Whether the source is new, and small enough for an early rollup. */
  readonly mayRollUp?: boolean;
  /** How an older version of the reader left the source. */
  readonly outdated?: { readonly cursor: unknown; readonly isUnchanged: boolean };
}

export interface SourceRead extends ReadOutcome {
  readonly chunks: NewChunk[];
  /** Whether all that an older version of the reader had read was still there. */
  readonly isIntact: boolean;
}

export interface ReadFailure {
  readonly failure: string;
  /** It would fail again, until the source changes. */
  readonly isLasting: boolean;
}

export type ReadResult = SourceRead | ReadFailure;

const repositories = new Map<string, string | null>();

/** By a repository's folder. Unlike its folder, its address can change, so these last for one batch. */
type Addresses = Map<string, string | null>;

interface Draft {
  readonly agent: string;
  readonly session: string;
  readonly writer: ChunkWriter;
  readonly keys: number[];
}

/** Encodes each fact as it comes, so that a log of any size leaves only its compact facts in memory. */
class ChunkSink implements FactSink {
  agent: string;
  session = '';
  thread = '';
  time = 0;
  position: number | null = null;
  inherited = false;
  awaited: FactSink['awaited'] = [];
  /** Whether the facts point to another session, or to another log of theirs. */
  hasRelatives = false;
  private readonly drafts = new Map<SessionKey, Draft>();
  private last: Draft | undefined;

  constructor(
    private readonly source: Source,
    private readonly addresses: Addresses,
  ) {
    this.agent = source.agent;
  }

  add<T extends Fact['type']>(type: T, fields: FactFields<T>): void {
    const { writer, keys } = this.draft();
    if (isKey(type, fields)) keys.push(fields.id);
    const madeIn = type === 'call' ? (fields as FactFields<'call'>).madeIn : null;
    if (madeIn) this.link(madeIn);
    // A subagent mostly has a log of its own.
    const startsSubagent = type === 'toolCall' && (fields as FactFields<'toolCall'>).role === 'subagent';
    this.hasRelatives ||= startsSubagent || this.thread !== '';
    writer.add(type, this, type === 'about' ? this.withRepository(fields) : fields);
  }

  link(other: string | Id): void {
    this.hasRelatives = true;
    this.draft().keys.push(typeof other === 'string' ? linkTo(sessionKey(this.agent, other)) : other);
  }

  chunks(isWhole: boolean): NewChunk[] {
    const { path: source, home } = this.source;
    return Array.from(this.drafts, ([session, { writer, keys }]) => ({
      session,
      source,
      home,
      readerVersion: readerOf(this.source.agent)!.version,
      isWhole,
      bytes: writer.finish(),
      keys: Float64Array.from(keys),
    }));
  }

  private draft(): Draft {
    const { agent, session } = this;
    if (this.last?.session === session && this.last.agent === agent) return this.last;
    this.last = entryOf(this.drafts, sessionKey(agent, session), (key) => ({
      agent,
      session,
      writer: new ChunkWriter(),
      keys: [linkTo(key)],
    }));
    return this.last;
  }

  /** The folder may be gone later, so its repository is looked up now. A logged address loses its credentials here. */
  private withRepository(about: FactFields<'about'>): FactFields<'about'> {
    if (!about.cwd) return about;
    const cwd = resolvePath(about.cwd);
    const logged = about.root ? resolvePath(about.root) : null;
    const root = entryOf(repositories, logged ?? cwd, repositoryOf) ?? logged;
    const address = canonicalRemote(about.address) ?? (root && entryOf(this.addresses, root, addressOf));
    return Object.assign({}, about, { cwd, root, address, remote: address ? idOf(address) : null });
  }
}

/** Reads what is new in one source. */
async function read(job: ReadJob, addresses: Addresses, early: EarlyRollups | null): Promise<ReadResult> {
  const { source, cursor, share, outdated, mayRollUp } = job;
  const format = (await readerOf(source.agent)!.load()).formats[source.format]!;
  const facts = new ChunkSink(source, addresses);
  try {
    const outcome = await format.read(source.path, cursor, facts, share);
    const isIntact = outdated ? format.stillHolds?.(source.path, outdated.cursor, outdated.isUnchanged) : false;
    const chunks = facts.chunks(outcome.fromStart);
    if (mayRollUp && chunks.length === 1 && !facts.hasRelatives) await early?.add(chunks[0]!);
    return { chunks, isIntact: isIntact ?? false, ...outcome };
  } catch (error) {
    return { failure: (error as Error).message, isLasting: error instanceof BrokenSource };
  }
}

/** One thread's part of a batch. With `analysis` it also makes early rollups, which `finish` gives. */
export function readingTask(analysis: EarlyAnalysis | undefined) {
  const early = analysis ? new EarlyRollups(analysis) : null;
  const addresses: Addresses = new Map();
  return Object.assign((job: ReadJob) => read(job, addresses, early), {
    finish: async () => (await early?.finish()) ?? [],
  });
}
