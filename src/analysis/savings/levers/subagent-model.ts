import { contextOfFiles } from '../../../model/agent-settings';
import { distinct } from '../../../model/collections';
import { isMain, type ReplayThread } from '../calls';
import type { AgentUse, Lever } from '../lever';
import { familyOf, lineOf, newestOf } from '../model-lines';
import { mainStepNow, parseModel, runsOn, switching, switchingBack } from '../models';

/** Each vendor's smaller lines, the largest first. */
const SMALLER_LINES = [['claude-sonnet', 'claude-haiku'], ['gpt-luna'], ['gemini-flash', 'gemini-flash-lite']];

const obeysSetting = (thread: ReplayThread, { settings }: AgentUse) =>
  !isMain(thread) && !settings.fixedRoles?.includes(thread.trace.role ?? '');

const isMoved = (thread: ReplayThread, use: AgentUse) => obeysSetting(thread, use) && thread.trace.inheritsModel;

const movedThreads = (use: AgentUse) => use.threads.filter((thread) => isMoved(thread, use) && thread.usd > 0);

/** The types of subagent that would move, for agents that set a model for each type. */
export const movedRoles = (use: AgentUse): string[] =>
  distinct(movedThreads(use).flatMap(({ trace }) => trace.role ?? [])).sort();

function smallerModels(use: AgentUse): string[] {
  const line = lineOf(mainStepNow(use)?.setup.model ?? '');
  const lines = SMALLER_LINES.find(([first]) => familyOf(first!) === familyOf(line)) ?? [];
  return lines.slice(lines.indexOf(line) + 1).flatMap((smaller) => newestOf(smaller, use.prices.models) ?? []);
}

/** The settings name a model for subagents, or the latest ones have stopped taking the main thread's. */
function isSetAlready(use: AgentUse): boolean {
  const { settings, files, variables, latest } = use;
  const context = contextOfFiles(files, movedRoles(use));
  const keys = (settings.entries?.subagentModel?.('', context) ?? []).map(({ path }) => path);
  const subagents = latest.filter((thread) => obeysSetting(thread, use));
  return (
    keys.some((key) => files.some((file) => file(...key) !== undefined)) ||
    (settings.variables?.subagentModel ?? []).some((name) => variables[name]) ||
    (subagents.length > 0 && !subagents.some(({ trace }) => trace.inheritsModel))
  );
}

export const subagentModel: Lever<string> = {
  name: 'subagent-model',
  label: 'Subagent model',
  takes: 'a model with a known price',
  parse: parseModel,
  choices: smallerModels,
  rewrite: (model, use) =>
    movedThreads(use).length === 0
      ? null
      : switching(
          () => model,
          (thread) => isMoved(thread, use),
          use,
        ),
  title: (model) => `Run subagents on ${model}`,
  givesUp: () => 'A smaller model may miss things, and the main thread works from what it reports.',
  setting: (model) => ({ name: 'subagentModel', value: model }),

  proposals: (use) => (isSetAlready(use) ? [] : smallerModels(use)),
  reservation: (use) =>
    movedThreads(use).some(({ trace }) => trace.editsFiles)
      ? 'Some of these subagents edit files, which a smaller model may do worse.'
      : null,

  // One that was asked for another model by name says nothing about the setting.
  follows: (model, thread, use) =>
    obeysSetting(thread, use) ? runsOn(model, thread) || (thread.trace.inheritsModel ? false : null) : null,
  previous: (_, use) => mainStepNow(use)?.setup.model ?? null,
  reverse: (model, previous, use) => switchingBack(model, previous, (thread) => obeysSetting(thread, use), use),
};
