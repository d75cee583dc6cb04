import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { EngineClient, type AskJson } from '../engine/client';
import type { Ask } from '../engine/requests';
import type { EngineOptions, Progress } from '../ingest/options';
import type { Totals } from '../model/totals';

interface ReadState {
  readonly progress: Progress | null;
  readonly settled: boolean;
  readonly storedToday: Totals | null;
}

const NOTHING_READ: ReadState = { progress: null, settled: false, storedToday: null };

/** The window's connection to the engine. It stays the same while the engine behind it is replaced. */
export class Connection implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Answers may differ now. */
  readonly onDidChange = this.changed.event;

  private readonly switched = new vscode.EventEmitter<void>();
  /** Sample data has come or gone, so no earlier answer may be shown any longer. */
  readonly onDidSwitch = this.switched.event;

  private client: EngineClient;
  private sampleHome: string | null = null;
  private read = NOTHING_READ;

  constructor(
    private readonly distFolder: string,
    private readonly options: EngineOptions,
    private readonly onFault: (message: string) => void,
  ) {
    this.client = this.start();
  }

  readonly ask: Ask = (name, request) => this.through((client) => client.ask(name, request));
  readonly askJson: AskJson = (name, request) => this.through((client) => client.askJson(name, request));

  /** Whether the answers describe made-up sessions in place of the user's. */
  get isSample(): boolean {
    return this.sampleHome !== null;
  }

  /** How far a long read has come. Null when there is none. */
  get progress(): Progress | null {
    return this.read.progress;
  }

  /** Whether every log has been read once, so that an empty answer means that there is nothing. */
  get isSettled(): boolean {
    return this.read.settled;
  }

  /** Today's usage as the store had it at the engine's start, which is known well before the first answer. */
  get storedToday(): Totals | null {
    return this.read.storedToday;
  }

  /** Has every view ask again, after a query that changed what others answer. */
  announceChange(): void {
    this.changed.fire();
  }

  async showSample(): Promise<void> {
    const { writeSampleHome } = await import('../sample');
    if (this.isSample) return;
    const home = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-sample-'));
    writeSampleHome(home, Date.now());
    this.sampleHome = home;
    this.restart();
  }

  leaveSample(): void {
    if (!this.isSample) return;
    this.removeSample();
    this.restart();
  }

  dispose(): void {
    this.client.dispose();
    this.changed.dispose();
    this.switched.dispose();
    this.removeSample();
  }

  private through<T>(ask: (client: EngineClient) => Promise<T>): Promise<T> {
    const { client } = this;
    return ask(client).catch((error) => {
      // A question that a replaced engine left open goes to its successor.
      if (client === this.client) throw error;
      return this.through(ask);
    });
  }

  private start(): EngineClient {
    const sample = this.sampleHome && { ownHome: false, homes: [{ path: this.sampleHome }], store: null };
    const options = sample || this.options;
    const update = (read: Partial<ReadState>) => {
      this.read = { ...this.read, ...read };
      this.changed.fire();
    };
    return new EngineClient(this.distFolder, options)
      .on('stored', ({ today }) => update({ storedToday: today }))
      .on('changed', () => update({}))
      .on('progress', ({ progress }) => update({ progress }))
      .on('settled', () => update({ progress: null, settled: true }))
      .on('fault', ({ message }) => this.onFault(message));
  }

  private restart(): void {
    this.client.dispose();
    this.read = NOTHING_READ;
    this.client = this.start();
    this.switched.fire();
    this.changed.fire();
  }

  private removeSample(): void {
    if (this.sampleHome) fs.rmSync(this.sampleHome, { recursive: true, force: true, maxRetries: 3 });
    this.sampleHome = null;
  }
}
