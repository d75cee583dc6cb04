// As tried with Codex 0.177.4.
import path from 'node:path';
import type { AgentSettings, CompactionRule, SettingContext } from '../../model/agent-settings';
import { overrides } from '../shared/places';
import { addToList, ONLY_IF_TRUSTED, pluginKeys, projectFile, set, turnedOff } from '../shared/settings';

const CAP_KEY = 'model_auto_compact_token_limit';
/** It compacts at 90% of the window, and logs 95% of the window. */
const FIRING_SHARE = 0.9;
const LOGGED_SHARE = 0.95;
const PRIORITY_BY_DEFAULT = ['gpt-6-sol', 'gpt-6-luna'];
const STANDARD_TIER = set(['service_tier'], 'default');

/** With no tier set, the terminal asks for the priority tier on some models, which would undo the saving. */
const tierFor = (model: string, { inAnyFile }: SettingContext) =>
  PRIORITY_BY_DEFAULT.includes(model) && inAnyFile('service_tier') === undefined ? [STANDARD_TIER] : [];

const compaction: CompactionRule = {
  figures: {
    high: { kept: 3000, startRewritten: 11_000, summary: 3000, extraCalls: 0 },
    usual: { kept: 24_000, startRewritten: 11_000, summary: 3000, extraCalls: 1 },
    low: { kept: 59_000, startRewritten: 11_000, summary: 4000, extraCalls: 3 },
  },
  keepsLastRound: false,
  defaultCap: ({ window }) => (window === null ? null : Math.round((window / LOGGED_SHARE) * FIRING_SHARE)),
  configuredCap(files) {
    const strongest = (key: string) => files.map((file) => file(key)).find((value) => typeof value === 'number');
    const window = strongest('model_context_window') ?? Infinity;
    const cap = Math.min(strongest(CAP_KEY) ?? Infinity, Math.round(window * FIRING_SHARE));
    return cap === Infinity ? null : cap;
  },
};

export const settings: AgentSettings = {
  files(home, project) {
    const folder = overrides(home, 'CODEX_HOME')[0] ?? path.join(home.path, '.codex');
    return [
      { scope: 'user', paths: [path.join(folder, 'config.toml')], syntax: 'toml' },
      ...projectFile(project, {
        scope: 'project',
        paths: ['.codex/config.toml'],
        syntax: 'toml',
        caveat: ONLY_IF_TRUSTED,
      }),
    ];
  },
  entries: {
    cap: (firesAt) => [set([CAP_KEY], firesAt)],
    model: (model, context) => [set(['model'], model), ...tierFor(model, context)],
    subagentModel: (model, context) => [set(['agents', 'default_subagent_model'], model), ...tierFor(model, context)],
    standardTier: () => [STANDARD_TIER],
    turnOff: (offers, { inAnyFile }) =>
      turnedOff(offers, {
        // A table for a server that is defined nowhere breaks the whole configuration.
        server: (name) => (inAnyFile('mcp_servers', name) ? set(['mcp_servers', name, 'enabled'], false) : []),
        skill: (name) => addToList(['skills', 'config'], { name, enabled: false }),
        plugin: (name) => pluginKeys(inAnyFile('plugins'), name).map((id) => set(['plugins', id, 'enabled'], false)),
      }),
    outputCap: (tokens) => [set(['tool_output_token_limit'], tokens)],
    effort: (level) => [set(['model_reasoning_effort'], level)],
  },
  compaction,
};
