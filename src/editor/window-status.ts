import * as vscode from 'vscode';
import { MINUTE_MS } from '../model/calendar';
import type { SessionKey } from '../model/session';
import type { FindingView } from '../queries/findings';
import type { Status } from '../queries/status';
import { setContext } from './commands';
import type { Connection } from './connection';
import { Refresher } from './refresher';
import { workspacePaths } from './workspace';

const REST_MS = 100;
/** Findings take a session's whole analysis, which is not worth making for each line that an agent writes. */
const FINDING_REST_MS = 5000;

/** When time alone next changes what is shown: countdowns and ages go by the minute. Null if there are none. */
function nextTickMs({ time, current, limits, blocks }: Status): number | null {
  const warmMs = (current?.cache?.expiresAt ?? 0) - time;
  return warmMs > 0 ? (warmMs % MINUTE_MS) + REST_MS : limits.length + blocks.length > 0 ? MINUTE_MS : null;
}

/** `empty` means that every folder has been searched, and no session found. */
type Phase = 'starting' | 'empty' | 'ready' | 'failed';

/** What this window is about: its current session, and whether there is anything to show yet. */
export class WindowStatus implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  phase: Phase = 'starting';
  /** The last answer. It stays while a later question is open, or has failed. */
  latest: Status | null = null;
  failure: string | null = null;

  private lastFinding: FindingView | null = null;
  private readonly findingRefresher = new Refresher(() => this.loadFinding(), FINDING_REST_MS);
  private readonly refresher = new Refresher(() => this.load(), REST_MS);
  private readonly listeners: vscode.Disposable;
  private tick: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly state: vscode.Memento,
  ) {
    this.listeners = vscode.Disposable.from(
      connection.onDidChange(this.refresher.request),
      connection.onDidSwitch(() => this.startOver()),
      vscode.workspace.onDidChangeWorkspaceFolders(this.refresher.request),
    );
    void this.refresher.request();
  }

  /** The window's folders. Sample sessions ran in none of them, so there the latest one's project stands in. */
  async folders(): Promise<string[]> {
    if (!this.connection.isSample) return workspacePaths();
    const { sessions } = await this.connection.ask('sessions', { order: 'active', limit: 1 });
    return sessions.flatMap(({ project }) => project ?? []);
  }

  async ask(): Promise<Status> {
    return this.connection.ask('status', { folders: await this.folders(), pinned: this.pinned });
  }

  /** The current session's. It follows the figures, which don't wait for it. */
  get topFinding(): FindingView | null {
    return this.lastFinding?.sessionKey === this.latest?.current?.session.key ? this.lastFinding : null;
  }

  get pinned(): SessionKey | undefined {
    return this.state.get(this.pinName);
  }

  /** With undefined, the current session is the most recently active one again. */
  async pin(key: SessionKey | undefined): Promise<void> {
    await this.state.update(this.pinName, key);
    await this.refresher.request();
  }

  dispose(): void {
    clearTimeout(this.tick);
    vscode.Disposable.from(this.refresher, this.findingRefresher, this.listeners, this.changed).dispose();
  }

  private get pinName(): string {
    return this.connection.isSample ? 'pinnedSample' : 'pinned';
  }

  private startOver(): void {
    this.phase = 'starting';
    this.latest = null;
    this.lastFinding = null;
    this.changed.fire();
  }

  private async load(): Promise<void> {
    const { isSettled, isSample } = this.connection;
    try {
      const status = await this.ask();
      // The user switched to or from sample data meanwhile, so this answer is of the wrong kind. Another refresh
      // follows.
      if (isSample !== this.connection.isSample) return;
      this.latest = status;
      this.failure = null;
      const tickMs = nextTickMs(status);
      clearTimeout(this.tick);
      if (tickMs !== null) this.tick = setTimeout(() => void this.refresher.request(), tickMs);
      this.phase = status.sessions > 0 ? 'ready' : isSettled ? 'empty' : 'starting';
    } catch (error) {
      this.failure = (error as Error).message;
      this.phase = 'failed';
    }
    setContext('phase', this.phase);
    setContext('sample', isSample);
    setContext('pinned', this.latest?.current?.pinned ?? false);
    this.changed.fire();
    if (isSettled && this.latest?.current) void this.findingRefresher.request();
  }

  private async loadFinding(): Promise<void> {
    const session = this.latest?.current?.session.key;
    // A failing engine shows with the figures.
    this.lastFinding = session ? await this.connection.ask('topFinding', { session }).catch(() => null) : null;
    this.changed.fire();
  }
}
