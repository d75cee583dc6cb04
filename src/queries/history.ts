import os from 'node:os';
import { calendarIn, type Calendar } from '../model/calendar';
import type { AgentProfile } from '../model/capabilities';
import { importedPerson, isImported } from '../model/imports';
import type { Passage } from '../model/passage';
import { isWithin, resolvePath } from '../model/paths';
import type { LogPosition, Session, SessionKey } from '../model/session';
import { readerOf, READERS } from '../readers';
import type { Format, Home } from '../readers/reader';
import { readSettings } from '../settings';
import { Store } from '../store/store';
import { homesOf, type Discovery } from '../ingest/discovery';
import { memoized } from '../model/memo';
import { RequestError } from '../model/request-error';
import type { EngineOptions } from '../ingest/options';
import { priceSettingsIn, type PriceSettings } from '../settings/prices';
import { repositoryOf } from '../readers/repository';
import { rollupsIn, type Rollups } from '../rollups';
import { sideFilesStamp } from '../settings/side-files';

/** A hash of the code that makes rollups, which the build fills in. */
declare const RULES_VERSION: string;

const MOST_CACHED_SESSIONS = 4;

const timeZoneOf = ({ timeZone, store }: EngineOptions) => timeZone ?? readSettings(store).timeZone ?? null;
const calendarOf = memoized((timeZone: string | null) => calendarIn(timeZone ?? undefined));

function accountName(): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container's user can have no name.
    return 'me';
  }
}

/** All that queries can see: the store, the logs as they were last found, and the clock. */
export class History {
  /** Null for the machine's. */
  timeZone: string | null;
  homes: readonly Home[];
  readonly store: Store;
  readonly agents: readonly AgentProfile[] = READERS.map(
    ({ id, name, capabilities, instructionsFile, compactCommand, resumeCommand }) => ({
      id,
      name,
      capabilities,
      instructionsFile,
      compactCommand,
      resumeCommand,
    }),
  );
  prices: PriceSettings;
  found: Discovery = { sources: new Map(), folders: new Map(), roots: [], failures: [] };
  /** Sources whose last read failed and will be tried again, with the reason. */
  readonly failedReads = new Map<string, string>();
  private sideFiles: string;
  private account: string | undefined;
  /** An entry is good for as long as the session's rollup is the one that it was made beside. */
  private readonly assembled = new Map<SessionKey, { session: Session; beside: unknown }>();

  constructor(
    readonly options: EngineOptions,
    readonly now: () => number,
  ) {
    this.timeZone = timeZoneOf(options);
    this.sideFiles = sideFilesStamp(options.store);
    this.homes = homesOf(options);
    this.prices = priceSettingsIn(options.store);
    this.store = new Store(options.store, this.rollupVersion);
  }

  get calendar(): Calendar {
    return calendarOf(this.timeZone);
  }

  private get rollupVersion(): string {
    return `rules-${RULES_VERSION}-${this.prices.version}`;
  }

  /** Takes in what other processes have stored. Returns whether anything changed. */
  sync(): boolean {
    const before = this.sideFiles;
    this.sideFiles = sideFilesStamp(this.options.store);
    this.timeZone = timeZoneOf(this.options);
    this.homes = homesOf(this.options);
    this.prices = priceSettingsIn(this.options.store);
    return this.store.sync(this.rollupVersion) || this.sideFiles !== before;
  }

  /** The sources that can't be read, with the reason. */
  get unreadable(): ReadonlyMap<string, string> {
    const lasting = [...this.store.failures()].filter(([source]) => this.isPresent(source));
    return new Map([...lasting, ...this.failedReads]);
  }

  get rollups(): Rollups {
    return rollupsIn(this.store.rollupPacks);
  }

  /** These sessions and their relatives, assembled from their facts and priced, a family at a time. */
  async *families(keys: readonly SessionKey[]): AsyncGenerator<Session> {
    if (keys.length === 0) return;
    const [{ familyJobs }, { sessionsOf }] = await Promise.all([
      import('../ingest/analysing'),
      import('../rollups/analyse'),
    ]);
    for (const job of familyJobs(this.store, keys, this.prices)) yield* await sessionsOf(job);
  }

  async *sessions(keys: readonly SessionKey[]): AsyncGenerator<Session> {
    const wanted = new Set(keys);
    for await (const session of this.families(keys)) if (wanted.has(session.key)) yield session;
  }

  async session(key: SessionKey): Promise<Session> {
    const beside = this.rollups.get(key);
    const cached = this.assembled.get(key);
    if (cached && cached.beside === beside) return cached.session;
    for await (const session of this.sessions([key])) {
      this.assembled.delete(key);
      if (this.assembled.size === MOST_CACHED_SESSIONS) this.assembled.delete([...this.assembled.keys()][0]!);
      this.assembled.set(key, { session, beside });
      return session;
    }
    throw new RequestError('That session is not in history.');
  }

  personOf(home: string): string {
    return importedPerson(home) ?? this.store.people[home] ?? (this.account ??= accountName());
  }

  /** Whether a home's sessions are not the user's own to pay for: they were imported under another name. */
  isTeammates(home: string): boolean {
    return isImported(home) && this.personOf(home) !== this.personOf(os.homedir());
  }

  agentName(agent: string): string {
    return readerOf(agent)?.name ?? agent;
  }

  isPresent(source: string): boolean {
    return this.found.sources.has(source);
  }

  /** Tells whether a project lies in one of these folders, or is the repository that one of them belongs to. */
  workspaceTest(folders: readonly string[]): (project: string | null) => boolean {
    const paths = folders.map((folder) => resolvePath(folder));
    const repositories = paths.map(repositoryOf);
    return (project) =>
      project !== null && (repositories.includes(project) || paths.some((folder) => isWithin(project, folder)));
  }

  quote(place: LogPosition): Promise<Passage[] | null> {
    return this.fromLog(place, async (format, position) => (await format.quote?.(place.source, position)) ?? []);
  }

  lineNumber(place: LogPosition): Promise<number | null> {
    return this.fromLog(place, (format, position) => format.lineNumber?.(place.source, position) ?? null);
  }

  /** Null where the log is gone or no longer has that place. */
  private async fromLog<T>(
    { source, position }: LogPosition,
    get: (format: Format, position: number) => T | Promise<T>,
  ): Promise<T | null> {
    const found = this.found.sources.get(source);
    if (!found || position === null) return null;
    const { formats } = await readerOf(found.agent)!.load();
    try {
      return await get(formats[found.format]!, position);
    } catch {
      return null;
    }
  }
}
