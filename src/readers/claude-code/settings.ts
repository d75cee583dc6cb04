// As tried with Claude Code 2.1.358.
import path from 'node:path';
import type { AgentSettings, CompactionRule, SettingContext, SettingLookup } from '../../model/agent-settings';
import { reducedId } from '../../model/model-id';
import { BYTES_PER_TOKEN } from '../../model/tokens';
import { overrides } from '../shared/places';
import { addToList, pluginKeys, projectFile, set, tableKeys, turnedOff } from '../shared/settings';

/** It compacts this far below its window, or below the cap. */
const RESERVE = 33_000;
/** It silently ignores a smaller cap in a file, and raises one in the variable to this. */
const LEAST_CAP = 100_000;
const SMALL_WINDOW = 200_000;
const DEFAULT_CAP = 400_000;
const LAST_WITHOUT_DEFAULT_CAP = '2.1.221';
/** These have the large window only on request, which no log shows, and then no default cap. */
const LARGE_ON_REQUEST = /^claude-(?:opus|sonnet)-4(?:-[1-6])?$/;
const CAP_KEY = 'autoCompactWindow';
const CAP_VARIABLE = 'CLAUDE_CODE_AUTO_COMPACT_WINDOW';
const SUBAGENT_VARIABLE = 'CLAUDE_CODE_SUBAGENT_MODEL';
const SHELL_OUTPUT_CHARS = { least: 4000, most: 128_000 };

/** Ordinary work needs these, however long a history went without one. Without `ToolSearch`, every tool is loaded. */
const ESSENTIAL_TOOLS = new Set(
  'Agent Task AskUserQuestion Bash PowerShell Edit Write Read Glob Grep Skill ToolSearch ExitPlanMode'.split(' '),
);
/** The log has these servers under another name than the settings do. */
const RENAMED_SERVER = /^(?:plugin|claude_ai)_/;

/** These clouds know models by other names than their replies give. */
const usesCloud = ({ inAnyFile }: SettingContext) =>
  ['BEDROCK', 'VERTEX', 'FOUNDRY'].some((cloud) => inAnyFile('env', `CLAUDE_CODE_USE_${cloud}`));

const isCap = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= LEAST_CAP;

/** A model's own cap beats the plain one in the same file, but not in a stronger file. */
const capIn = (file: SettingLookup, model: string | null) =>
  [file('modelSettings', model ?? '', CAP_KEY), file(CAP_KEY)].find(isCap);

const compaction: CompactionRule = {
  figures: {
    high: { kept: 12_000, startRewritten: 14_000, summary: 3000, extraCalls: 0 },
    usual: { kept: 27_000, startRewritten: 14_000, summary: 3000, extraCalls: 1 },
    low: { kept: 59_000, startRewritten: 24_000, summary: 4000, extraCalls: 3 },
  },
  keepsLastRound: true,
  defaultCap({ model, version, window, peak }) {
    if (window === null) return null;
    const isRecent = (version ?? '').localeCompare(LAST_WITHOUT_DEFAULT_CAP, 'en', { numeric: true }) > 0;
    if (isRecent && !LARGE_ON_REQUEST.test(reducedId(model ?? ''))) return Math.min(window, DEFAULT_CAP) - RESERVE;
    return (peak > SMALL_WINDOW ? window : SMALL_WINDOW) - RESERVE;
  },
  configuredCap(files, variables, model) {
    const texts = [...files.map((file) => file('env', CAP_VARIABLE)), variables[CAP_VARIABLE]];
    const variable = texts.map(Number).find((tokens) => tokens > 0);
    const cap = variable ? Math.max(variable, LEAST_CAP) : files.map((file) => capIn(file, model)).find(isCap);
    return cap === undefined ? null : cap - RESERVE;
  },
};

export const settings: AgentSettings = {
  files(home, project) {
    const folder = overrides(home, 'CLAUDE_CONFIG_DIR')[0] ?? path.join(home.path, '.claude');
    return [
      { scope: 'user', paths: [path.join(folder, 'settings.json')], syntax: 'json' },
      ...projectFile(project, { scope: 'project', paths: ['.claude/settings.json'], syntax: 'json' }),
      ...projectFile(project, { scope: 'local', paths: ['.claude/settings.local.json'], syntax: 'json' }),
    ];
  },
  notes: {
    cap: `Claude Code compacts ${RESERVE / 1000}K tokens before it reaches autoCompactWindow, so the value is that much more than the size you chose.`,
    outputCap: 'Claude Code takes this cap in characters, not in tokens.',
  },
  entries: {
    cap(firesAt, { inFile }) {
      const cap = firesAt + RESERVE;
      const ownCaps = tableKeys(inFile('modelSettings'))
        .map((model) => ['modelSettings', model, CAP_KEY])
        .filter((key) => Number(inFile(...key)) > cap);
      return isCap(cap) ? [[CAP_KEY], ...ownCaps].map((key) => set(key, cap)) : [];
    },
    model: (model, context) => (usesCloud(context) ? [] : [set(['model'], model)]),
    subagentModel: (model, context) => (usesCloud(context) ? [] : [set(['env', SUBAGENT_VARIABLE], model)]),
    standardTier: () => [set(['fastMode'], false)],
    cacheLife: (life) => [set(['promptCacheTtl'], life)],
    turnOff: (offers, { inAnyFile }) =>
      turnedOff(offers, {
        tool: (name) => (ESSENTIAL_TOOLS.has(name) ? [] : addToList(['permissions', 'deny'], name)),
        server: (name) => (RENAMED_SERVER.test(name) ? [] : addToList(['deniedMcpServers'], { serverName: name })),
        skill: (name) => set(['skillOverrides', name], 'off'),
        plugin: (name) => pluginKeys(inAnyFile('enabledPlugins'), name).map((id) => set(['enabledPlugins', id], false)),
      }),
    outputCap(tokens) {
      const chars = tokens * BYTES_PER_TOKEN;
      const isTaken = chars >= SHELL_OUTPUT_CHARS.least && chars <= SHELL_OUTPUT_CHARS.most;
      return isTaken ? [set(['bashOutputMaxChars'], chars)] : [];
    },
    // The newest models ignore a plain `effortLevel` in the user's file.
    effort: (level, { model }) => (model === null ? [] : [set(['modelSettings', model, 'effortLevel'], level)]),
  },
  variables: {
    cap: [CAP_VARIABLE, 'CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'],
    model: ['ANTHROPIC_MODEL'],
    subagentModel: [SUBAGENT_VARIABLE],
  },
  variablesKey: 'env',
  compaction,
  fixedRoles: ['Explore'],
};
