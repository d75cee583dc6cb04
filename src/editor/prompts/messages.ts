import type { Filter } from '../../queries/selection';

export const PROMPT_ACTIONS = [
  'addJudge',
  'removeJudge',
  'setKey',
  'trustHost',
  'openSettings',
  'preview',
  'send',
  'exclude',
  'include',
  'switchModel',
  'draftCommand',
] as const;

/** What the Prompts tab asks its host to do. */
export interface PromptMessage {
  readonly action: (typeof PROMPT_ACTIONS)[number];
  readonly filter?: Filter;
  /** A judge's model, a fingerprint, a project or a repeated prompt's id, as the action needs. */
  readonly id?: string;
}
