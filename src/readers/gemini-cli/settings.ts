// As tried with Gemini CLI 0.72.0.
import path from 'node:path';
import type { AgentSettings } from '../../model/agent-settings';
import { BYTES_PER_TOKEN } from '../../model/tokens';
import { addToList, ONLY_IF_TRUSTED, projectFile, set, turnedOff } from '../shared/settings';

/** The cap is a share of this, on every model. */
const WINDOW = 1_048_576;

export const settings: AgentSettings = {
  files: ({ path: home, env }, project) => [
    { scope: 'user', paths: [path.join(env.GEMINI_CLI_HOME || home, '.gemini/settings.json')], syntax: 'jsonc' },
    ...projectFile(project, {
      scope: 'project',
      paths: ['.gemini/settings.json'],
      syntax: 'jsonc',
      caveat: ONLY_IF_TRUSTED,
    }),
  ],
  notes: {
    cap: "Gemini CLI takes the cap as a share of the model's context window.",
    outputCap: 'Gemini CLI takes this cap in characters, not in tokens.',
  },
  entries: {
    cap: (firesAt) =>
      firesAt < WINDOW ? [set(['model', 'compressionThreshold'], Number((firesAt / WINDOW).toPrecision(3)))] : [],
    model: (model) => [set(['model', 'name'], model)],
    subagentModel: (model, { roles }) =>
      roles.map((role) => set(['agents', 'overrides', role, 'modelConfig', 'model'], model)),
    turnOff: (offers) =>
      turnedOff(offers, {
        server: (name) => addToList(['mcp', 'excluded'], name),
        skill: (name) => addToList(['skills', 'disabled'], name),
      }),
    outputCap: (tokens) => [set(['tools', 'truncateToolOutputThreshold'], tokens * BYTES_PER_TOKEN)],
  },
  hints: { effort: 'Set thinkingLevel in an entry of modelConfigs.customOverrides, in ~/.gemini/settings.json.' },
};
