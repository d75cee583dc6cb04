// What an agent can ask, through the editor or over MCP. This loads zod, so doors reach it through `await import()`.
import { z } from 'zod';
import { diagnosisAnswer, savingsAnswer, unmatchedAnswer, usageAnswer, wasteAnswer } from '../reports/answers';
import { RequestError } from '../model/request-error';
import type { Ask } from './requests';
import type { Filter } from '../queries/selection';

const TOP_SESSIONS = 3;
const TOP_CAUSES = 5;

/** Where the question comes from. */
export interface Asker {
  readonly ask: Ask;
  readonly folders: readonly string[];
  /** Applies wherever the question says nothing else. */
  readonly filter?: Filter;
}

export interface AgentTool {
  readonly title: string;
  readonly description: string;
  readonly input: z.ZodObject;
  /** Checks the input, whoever has checked it before. */
  readonly answer: (asker: Asker, input: unknown) => Promise<string>;
}

function tool<Input extends z.ZodObject>(
  about: { title: string; description: string; input: Input },
  answer: (asker: Asker, input: z.infer<Input>) => Promise<string>,
): AgentTool {
  return {
    ...about,
    async answer(asker, input) {
      const parsed = about.input.safeParse(input ?? {});
      if (!parsed.success) throw new RequestError(z.prettifyError(parsed.error));
      return answer(asker, parsed.data);
    },
  };
}

const day = z
  .string()
  .regex(/^(\d{4}-\d\d-\d\d|[1-9]\d{0,3}[dw])$/, 'Give a day such as 2026-11-03, or a span such as 7d.');

const SELECTION = z.strictObject({
  since: day
    .optional()
    .describe('The first day: 2026-11-03, or counted back: 1d is today, 2d yesterday. Default: 30d.'),
  until: day.optional().describe('The last day, in the same forms. Default: today.'),
  scope: z
    .enum(['all', 'workspace'])
    .optional()
    .describe('The open project (the default), or every project, if the user has allowed that.'),
  branch: z.string().max(250).optional().describe('Only calls made on this git branch.'),
  pr: z.string().max(250).optional().describe('Only calls that belong to this pull request: 12, or owner/name#12.'),
});

async function filterOf(
  { ask, folders, filter }: Asker,
  { scope, ...asked }: z.infer<typeof SELECTION>,
): Promise<Filter> {
  const projects = await ask('agentScope', { folders, project: filter?.project, isAll: scope === 'all' });
  const until = asked.until ?? filter?.until;
  const pr = asked.pr ?? filter?.pr;
  return {
    ...filter,
    // The default span would often begin after a last day that is given alone, or cut a pull request's cost short.
    since: asked.since ?? filter?.since ?? ((until ?? pr) === undefined ? '30d' : undefined),
    until,
    branch: asked.branch ?? filter?.branch,
    pr,
    ...projects,
  };
}

/** An error with the nearest names lets the agent ask again, where "no usage" would mislead it. */
async function checkNames({ ask }: Asker, filter: Filter): Promise<void> {
  // The nearest projects would be other projects, which an agent may not hear of.
  const unmatched = (await ask('unmatched', { filter })).filter(({ name }) => name !== 'project');
  if (unmatched.length > 0) throw new RequestError(unmatchedAnswer(unmatched));
}

export const AGENT_TOOLS = {
  usage: tool(
    {
      title: 'Agent usage',
      description:
        "What the user's coding agents have cost in the open project, in dollars at API prices and in tokens: a total, a breakdown and the most expensive sessions. From the logs on this machine.",
      input: SELECTION.extend({
        by: z
          .enum(['day', 'week', 'month', 'model', 'agent', 'project', 'branch', 'pr'])
          .optional()
          .describe('How to break the total down. Default: model.'),
      }),
    },
    async (asker, { by = 'model', ...selection }) => {
      const filter = await filterOf(asker, selection);
      await checkNames(asker, filter);
      const summary = await asker.ask('summary', { filter, by });
      const { sessions } = await asker.ask('sessions', { filter, order: 'cost', limit: TOP_SESSIONS });
      return usageAnswer(filter, by, summary, sessions);
    },
  ),
  diagnose: tool(
    {
      title: 'Session diagnosis',
      description:
        'What one coding-agent session cost and why: where the dollars went, what was wasted, and what to change. By default the latest session in the open project, which is usually this one.',
      input: z.strictObject({
        session: z.string().min(1).max(250).optional().describe("A session's id, or a unique start of one."),
      }),
    },
    async ({ ask, folders, filter }, { session }) => {
      const workspace = { folders, project: filter?.project };
      if (session !== undefined)
        return diagnosisAnswer(
          await ask('diagnose', { session: await ask('agentSession', { ...workspace, session }) }),
        );
      const here = { ...filter, ...(await ask('agentScope', { ...workspace, isAll: false })) };
      const latest =
        (await ask('latestSession', { folders, filter: here })) ??
        (await ask('sessions', { filter: here, order: 'active', limit: 1 })).sessions[0]?.key;
      if (!latest) return 'No session has run in this project.';
      return diagnosisAnswer(await ask('diagnose', { session: latest }));
    },
  ),
  waste: tool(
    {
      title: 'Agent waste',
      description:
        "Where the user's coding agents wasted money in the open project, such as on retry loops, polling, repeated reads and lost caches: the most expensive causes, each with what to change.",
      input: SELECTION,
    },
    async (asker, selection) => {
      const filter = await filterOf(asker, selection);
      await checkNames(asker, filter);
      return wasteAnswer(filter, await asker.ask('findingGroups', { filter }), TOP_CAUSES);
    },
  ),
  savings: tool(
    {
      title: 'Agent savings plan',
      description:
        "Which settings of the user's coding agents would have cut their cost, such as a cap on the context or a newer model: each change with its estimated saving, what it gives up, and the setting. It edits nothing.",
      input: SELECTION.extend({
        try: z
          .array(z.string().max(500))
          .max(9)
          .optional()
          .describe('Replay just these levers in place of the plan, such as compact-at=200k or cache-life=1h.'),
      }),
    },
    async (asker, { try: levers, ...selection }) => {
      const filter = await filterOf(asker, selection);
      await checkNames(asker, filter);
      const plan = levers?.length
        ? await asker.ask('trySavings', { filter, levers })
        : await asker.ask('savingsPlan', { filter });
      return savingsAnswer(filter, plan);
    },
  ),
} satisfies Record<string, AgentTool>;

export type AgentToolName = keyof typeof AGENT_TOOLS;
