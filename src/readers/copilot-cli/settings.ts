// As tried with Copilot CLI 1.0.102.
import path from 'node:path';
import type { AgentSettings } from '../../model/agent-settings';
import { addToList, set, turnedOff } from '../shared/settings';

export const settings: AgentSettings = {
  files: ({ path: home, env }) => [
    {
      scope: 'user',
      paths: [path.join(env.COPILOT_HOME || path.join(home, '.copilot'), 'settings.json')],
      syntax: 'jsonc',
    },
  ],
  entries: {
    subagentModel: (model, { roles }) => roles.map((role) => set(['subagents', 'agents', role, 'model'], model)),
    turnOff: (offers) =>
      turnedOff(offers, {
        server: (name) => addToList(['disabledMcpServers'], name),
        skill: (name) => addToList(['disabledSkills'], name),
      }),
  },
  hints: {
    cap: 'Set the variable COPILOT_BACKGROUND_COMPACTION_THRESHOLD to a share of the prompt limit. The default is 0.8.',
    model: 'Set model in ~/.copilot/settings.json.',
    effort: 'Start it with --effort. The key effortLevel has no effect.',
    outputCap: 'Set the variable COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES.',
  },
};
