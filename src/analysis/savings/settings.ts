// From a lever's value to the keys that the agent's reader names for it.
import {
  strongestOf,
  type AgentSettings,
  type SettingContext,
  type SettingEntry,
  type SettingLookup,
} from '../../model/agent-settings';
import type { AgentUse, SettingWish } from './lever';
import { movedRoles } from './levers/subagent-model';
import { mainStepNow } from './models';

/** Without a file, the weakest: the user's own. */
export function contextFor(use: AgentUse, inFile: SettingLookup | undefined = use.files.at(-1)): SettingContext {
  const setup = mainStepNow(use)?.setup;
  return {
    inFile: inFile ?? (() => undefined),
    inAnyFile: strongestOf(use.files),
    model: setup?.model ?? null,
    provider: setup?.provider ?? null,
    roles: movedRoles(use),
  };
}

/** None if the agent has no such setting that was tried, or would not take this value. */
export const entriesFor = (
  { name, value }: SettingWish,
  settings: AgentSettings,
  context: SettingContext,
): SettingEntry[] => settings.entries?.[name]?.(value as never, context) ?? [];
