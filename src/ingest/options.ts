/** A home folder to read logs under. */
export interface HomeOption {
  readonly path: string;
  /** Whose it is. By default, the account's name. */
  readonly person?: string;
}

/** Plain data, so that it can cross to another thread. */
export interface EngineOptions {
  /** Whether to read the user's own home folder, with the agents' environment overrides. */
  readonly ownHome: boolean;
  readonly homes: readonly HomeOption[];
  /** The folder that keeps history. With null, nothing outlives the engine. */
  readonly store: string | null;
  /** An IANA name. The machine's by default. */
  readonly timeZone?: string;
  /** The running editor's `User` folder, which a portable install keeps outside the home folder. */
  readonly editorUserFolder?: string;
  /** The built `worker.js`. Without it, all reading happens on the engine's own thread. */
  readonly workerFile?: string;
}

/** How far a read has come. */
export interface Progress {
  readonly bytesRead: number;
  readonly bytesTotal: number;
}
