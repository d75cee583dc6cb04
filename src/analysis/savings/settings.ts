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

/** Clouds and gateways add routes and regions to a name, or write Claude's versions with a dot. */
const isVendorsName = (model: string) => /^(?!claude.*\.)[a-z]+-[a-z\d.-]+(?:\[1m\])?$/.test(model);

/** None if the agent has no such setting that was tried, or would not take this value. */
export function entriesFor(wish: SettingWish, settings: AgentSettings, context: SettingContext): SettingEntry[] {
  const namesModel = wish.name === 'model' || wish.name === 'subagentModel';
  // The catalog's name for a model would not work where the one in use goes by another kind of name.
  if (namesModel && isVendorsName(wish.value) && context.model !== null && !isVendorsName(context.model)) return [];
  return settings.entries?.[wish.name]?.(wish.value as never, context) ?? [];
}
