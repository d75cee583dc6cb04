import os from 'node:os';
import { calendarIn, type Calendar } from '../model/calendar';
import type { AgentProfile } from '../model/capabilities';
import { groupBy } from '../model/collections';
import { importedPerson, isImported, OWN_NAME } from '../model/imports';
import type { Passage } from '../model/passage';
import type { LogPosition, Session, SessionKey } from '../model/session';
import { readerOf, READERS } from '../readers';
import type { Format } from '../readers/reader';
import type { Source } from '../ingest/discovery';
import { Inventory } from '../ingest/inventory';
import { memoized } from '../model/memo';
import { RequestError } from '../model/request-error';
import type { EngineOptions } from '../ingest/options';
import { addressOf, cloneTest, repositoryOf, spellingsOf } from '../readers/repository';
import { pullRequestsIn, type PullRequests } from './pull-requests';
import { rollupsIn, type Rollups, type Selected, type SelectedTotals } from '../rollups';
import { projectsIn, type Project, type Projects } from './projects';

const calendarOf = memoized((timeZone: string | null) => calendarIn(timeZone ?? undefined));

function accountName(): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container's user can have no name.
    return 'me';
  }
}

/** What a query takes if it needs no details. It can't reach any, and so never waits for them to be made. */
export type TotalsHistory = History<SelectedTotals>;

/** All that queries can see: each session's totals and details, the logs as they were last found, and the clock. */
export class History<S extends SelectedTotals = Selected> extends Inventory {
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
  private readonly account = accountName();

  constructor(
    options: EngineOptions,
    readonly now: () => number,
  ) {
    super(options);
  }

  get calendar(): Calendar {
    return calendarOf(this.timeZone);
  }

  /** With each clone as a project of its own. Only for a query that asks nothing about projects. */
  get unjoinedRollups(): Rollups {
    return rollupsIn(this.store.rollupPacks);
  }

  get projects(): Projects {
    return projectsIn(this.unjoinedRollups, this.projectChoices);
  }

  get rollups(): Rollups<S> {
    return this.projects.rollups as Rollups<SelectedTotals> as Rollups<S>;
  }

  get pullRequests(): PullRequests {
    return pullRequestsIn(this.rollups);
  }

  /** These sessions and their relatives, assembled from their facts and priced, a family at a time. */
  async *families(keys: readonly SessionKey[]): AsyncGenerator<Session> {
    if (keys.length > 0) yield* (await import('../ingest/rolling-up')).assembledSessions(this, keys);
  }

  async *sessions(keys: readonly SessionKey[]): AsyncGenerator<Session> {
    const wanted = new Set(keys);
    for await (const session of this.families(keys)) if (wanted.has(session.key)) yield session;
  }

  async session(key: SessionKey): Promise<Session> {
    for await (const session of this.sessions([key])) return session;
    throw new RequestError('That session is not in history.');
  }

  personOf(home: string): string {
    const { people } = this.store;
    return people[home] ?? importedPerson(home) ?? people[OWN_NAME] ?? this.account;
  }

  /** Whether a home's sessions are not the user's own to pay for: they were imported under another name. */
  isTeammates(home: string): boolean {
    if (!isImported(home)) return false;
    const person = this.personOf(home);
    return person !== this.personOf(os.homedir()) && person !== this.store.people[OWN_NAME];
  }

  agentName(agent: string): string {
    return readerOf(agent)?.name ?? agent;
  }

  /** The project of the repository that a folder lies in. A fresh clone has no session yet, so its remote tells. */
  projectOpenIn(folder: string): Project | undefined {
    const { projects } = this;
    const roots = spellingsOf(folder).flatMap((path) => repositoryOf(path) ?? []);
    const known = roots.flatMap((root) => projects.at(root) ?? []);
    return known[0] ?? projects.withAddress(roots.map(addressOf)[0] ?? null);
  }

  /** Tells whether a project has a clone in one of these folders, or is the repository that one of them belongs to. */
  workspaceTest(folders: readonly string[]): (project: string | null) => boolean {
    const isOpen = cloneTest(folders);
    const open = folders.map((folder) => this.projectOpenIn(folder)?.key);
    return (key) => key !== null && (open.includes(key) || (this.projects.get(key)?.folders.some(isOpen) ?? false));
  }

  async formatOf({ agent, format }: Source): Promise<Format> {
    return (await readerOf(agent)!.load()).formats[format]!;
  }

  async quote(place: LogPosition): Promise<Passage[] | null> {
    return (await this.quoteAll([place]))[0] ?? null;
  }

  /** The text at each place, with each log opened once. Null where the log is gone or no longer has that place. */
  async quoteAll(places: readonly LogPosition[]): Promise<(Passage[] | null)[]> {
    const found = new Map<LogPosition, Passage[]>();
    const standing = places.filter(({ position }) => position !== null);
    for (const [source, own] of groupBy(standing, (place) => place.source)) {
      const positions = own.map(({ position }) => position!);
      const quotes = await this.fromLog(source, async (format) => (await format.quote?.(source, positions)) ?? []);
      if (quotes) own.forEach((place, i) => found.set(place, quotes[i] ?? []));
    }
    return places.map((place) => found.get(place) ?? null);
  }

  lineNumber({ source, position }: LogPosition): Promise<number | null> {
    return this.fromLog(source, (format) =>
      position === null ? null : (format.lineNumber?.(source, position) ?? null),
    );
  }

  /** A database has none, nor has a log that is one JSON document. */
  async hasLines({ source }: LogPosition): Promise<boolean> {
    return (await this.fromLog(source, (format) => format.lineNumber !== undefined)) ?? false;
  }

  /** Null where the log is gone or can't be read. */
  private async fromLog<T>(path: string, get: (format: Format) => T | Promise<T>): Promise<T | null> {
    const source = this.found.sources.get(path);
    if (!source) return null;
    const format = await this.formatOf(source);
    try {
      return await get(format);
    } catch {
      return null;
    }
  }
}
