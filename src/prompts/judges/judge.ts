import type { Settings } from '../../settings';

/** A judge as the user lists it. With no endpoint it is one of the editor's models, named `vendor/id`. */
export type JudgeSetting = Readonly<Settings['judges'][number]>;

export interface Judge {
  /** Throws if the model is sure to be unknown, or may not be sent to. It sends nothing of the user's. */
  check(signal: AbortSignal): Promise<void>;
  ask(request: string, signal: AbortSignal): Promise<string>;
}

/**
 * - `answer`: this request got nothing usable, and the next may.
 * - `busy`: worth another try after a wait.
 * - `limited`: as `busy`, by a limit that names no wait, and that can take a minute to lift.
 * - `stop`: no further request to this judge would fare better.
 */
export type Trouble = 'answer' | 'busy' | 'limited' | 'stop';

/** Its message continues a sentence that begins with the judge's name. */
export class JudgeError extends Error {
  constructor(
    readonly trouble: Trouble,
    message: string,
    /** How long the judge asks to be left alone. */
    readonly waitMs: number | null = null,
  ) {
    super(message);
  }
}
