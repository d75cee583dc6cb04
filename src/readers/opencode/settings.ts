// As tried with OpenCode 1.19.5.
import path from 'node:path';
import type { AgentSettings } from '../../model/agent-settings';
import { BYTES_PER_TOKEN } from '../../model/tokens';
import { projectFile, set, turnedOff } from '../shared/settings';

/** It compacts this far below a model's `input` limit or, without one, below its `context` limit. */
const RESERVE = { input: 20_000, context: 32_000 };
const NAMES = ['opencode.jsonc', 'opencode.json'];

export const settings: AgentSettings = {
  files({ path: home, env }, project) {
    const folder = path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode');
    return [
      { scope: 'user', paths: NAMES.map((name) => path.join(folder, name)), syntax: 'jsonc' },
      ...projectFile(project, { scope: 'project', paths: NAMES, syntax: 'jsonc' }),
    ];
  },
  notes: {
    cap: 'OpenCode compacts some way below these limits, so they are that much above the cap.',
    outputCap: 'OpenCode takes this cap in bytes, not in tokens.',
  },
  entries: {
    cap(firesAt, { model, provider, inAnyFile }) {
      if (model === null || provider === null) return [];
      const limit = ['provider', provider, 'models', model, 'limit'];
      // A model's own `input` limit would win over `context`, and a limit is only valid with `output`.
      return [
        set([...limit, 'context'], firesAt + RESERVE.context),
        set([...limit, 'input'], firesAt + RESERVE.input),
        set([...limit, 'output'], inAnyFile(...limit, 'output') ?? RESERVE.context),
      ];
    },
    model: (model, { provider }) => (provider === null ? [] : [set(['model'], `${provider}/${model}`)]),
    subagentModel: (model, { provider, roles }) =>
      provider === null ? [] : roles.map((role) => set(['agent', role, 'model'], `${provider}/${model}`)),
    turnOff: (offers) =>
      turnedOff(offers, {
        server: (name) => set(['mcp', name, 'enabled'], false),
        skill: (name) => set(['permission', 'skill', name], 'deny'),
      }),
    outputCap: (tokens) => [set(['tool_output', 'max_bytes'], tokens * BYTES_PER_TOKEN)],
    // A variant counts only beside its model. `build` is the agent that a session starts with.
    effort: (level, { model, provider }) =>
      model === null || provider === null
        ? []
        : [set(['agent', 'build', 'model'], `${provider}/${model}`), set(['agent', 'build', 'variant'], level)],
  },
};

export const kiloSettings: AgentSettings = {
  hints: { cap: 'Set compaction.threshold_percent, from 1 to 100, in kilo.jsonc.' },
};
