// Every setting in the shared file. Its type, its warnings and media/turnmeter.schema.json all come from here.
// Each message continues "… takes".
import path from 'node:path';
import * as z from 'zod/mini';
import { isDay, isTimeZone } from '../model/calendar';
import { apiRoot, homeIn, isCatalogUrl } from './addresses';
import { DEFAULTS, PRICE_TIERS } from './defaults';

const LONGEST_RETENTION_DAYS = 36_500;

const optional = <T extends z.ZodMiniType>(part: T, description: string, shown?: { default: unknown }) =>
  z.optional(part).check(z.meta({ description, ...shown }));

const fields = <T extends z.core.$ZodLooseShape>(shape: T) => z.strictObject(shape, 'an object');
const list = <T extends z.ZodMiniType>(entry: T) => z.array(entry, 'a list');
const text = (wanted: string, accepts = (value: string) => value.trim() !== '') =>
  z.string(wanted).check(z.refine(accepts, wanted));
const wholeNumber = (wanted: string, most: number) => z.int(wanted).check(z.gte(1, wanted), z.lte(most, wanted));

const usd = z.number('dollars above zero').check(z.positive('dollars above zero'));
const rate = z
  .number('dollars per million tokens')
  .check(z.nonnegative('dollars per million tokens'), z.describe('Dollars per million tokens.'));
const model = text("a model's name");
const renewalDay = optional(
  wholeNumber('a day from 1 to 31', 31),
  'The day on which a billing month starts. In a shorter month, its last.',
);

const budgets = fields({
  session: z.optional(usd),
  day: z.optional(usd),
  week: z.optional(usd),
  month: z.optional(usd),
  renewalDay,
});

const planFor = (agents: readonly string[]) =>
  fields({
    agents: list(text(`one of ${agents.join(', ')}`, (id) => agents.includes(id))).check(
      z.minLength(1, "one agent's id or more"),
      z.describe('The ids of the agents that it covers, such as claude-code.'),
    ),
    usd: usd.check(z.describe('Dollars a month.')),
    renewalDay,
  });

const price = fields({
  model,
  from: optional(text('a day such as 2026-11-03', isDay), 'The first day (UTC) on which it holds, such as 2026-11-03.'),
  tier: optional(z.enum(PRICE_TIERS, `one of ${PRICE_TIERS.join(', ')}`), 'Only calls in this tier.'),
  input: rate,
  output: rate,
  cacheRead: z.optional(rate),
  cacheWrite: z.optional(rate),
  cacheWrite1h: z.optional(rate),
});

const priceUpdates = fields({
  daily: optional(
    z.boolean('true or false'),
    'Whether the editor downloads current prices once a day. Nothing about you is sent.',
    { default: false },
  ),
  url: optional(text('an https address', isCatalogUrl), 'A mirror of the price catalog, at an https address.'),
});

const judge = fields({
  model: model.check(z.describe("Its name at the endpoint. With no endpoint, one of the editor's: vendor/id.")),
  endpoint: optional(
    text('an http or https address with no password or query', (address) => apiRoot(address) !== null),
    'An OpenAI-compatible address, such as http://localhost:11434/v1.',
  ),
  keyVariable: optional(
    text("an environment variable's name", (name) => /^\w+$/.test(name)),
    'The environment variable with its key.',
    { default: 'TURNMETER_JUDGE_KEY' },
  ),
});

const home = text('an absolute path', (entry) => path.isAbsolute(homeIn(entry).path));
const host = text('a host name, such as api.example.com', (name) => /^(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?$/i.test(name));
const tierModels = fields({ low: z.optional(model), medium: z.optional(model), high: z.optional(model) });
const project = fields({
  name: optional(
    text('a name with no slash', (name) => /^[^/\\]*[^/\\.\s][^/\\]*$/.test(name)),
    "What it is called, in place of its folder's name.",
  ),
  folders: list(text('a folder')).check(z.describe('Its clones, as `turnmeter projects` lists them.')),
});
const mutedFinding = fields({ kind: z.string('a text'), project: z.nullable(z.string('a path')) });

/** `agents` are the ids of all that Turnmeter reads. */
export const settingsSchema = (agents: readonly string[]) =>
  fields({
    $schema: z.optional(z.string('a text')),
    homes: optional(
      list(home),
      'More home folders to read agent logs from, besides your own. In WSL, for example, /mnt/c/Users/you. Their sessions enter your history, under NAME if you write NAME=FOLDER.',
    ),
    timeZone: optional(
      text('a time zone such as Europe/Berlin', isTimeZone),
      "The time zone in which days begin and end, such as Europe/Berlin. Without it, the machine's.",
    ),
    budgets: optional(budgets, 'Dollars at API prices, over all agents. You are told at 80% and at 100%.'),
    plans: optional(
      list(planFor(agents)),
      "Your subscriptions, to see each one's price beside its cost at API prices.",
    ),
    monthlyCredits: optional(
      z.number('credits above zero').check(z.positive('credits above zero')),
      'The credits that your Copilot plan includes each month, to see how many are left.',
    ),
    prices: optional(list(price), "Your own prices. They go before the catalog's and the agents' estimates."),
    priceUpdates: optional(priceUpdates, 'When and from where current prices are downloaded.'),
    projects: optional(
      list(project),
      'The projects that you have merged, split or renamed. The folders of one entry are one project, and two entries are never joined.',
    ),
    judges: optional(
      list(judge),
      'The models that judge clusters of prompts. Nothing is sent to them until you start a run.',
    ),
    trustedHosts: optional(
      list(host),
      'Hosts besides this machine at which judges may get your prompts: whole names, with or without a port.',
    ),
    neverJudge: optional(
      list(text("a project's name or path, or a fingerprint")),
      'What is never sent to a judge: projects by name or path, folders of projects, and clusters by fingerprint.',
    ),
    judgeScope: optional(
      text('a sentence'),
      'What work counts as in scope. After a change, every cluster is judged again.',
      { default: 'work on the software project that it ran in.' },
    ),
    tierModels: optional(
      z.record(z.string(), tierModels, 'an object of vendors'),
      "Each tier's model by vendor: anthropic, openai, google, or a part of the ids of another vendor's models.",
    ),
    promptRetentionDays: optional(
      wholeNumber('a whole number of days', LONGEST_RETENTION_DAYS),
      'How long clusters, their samples of text and their verdicts are kept. Other history is not affected.',
      { default: DEFAULTS.promptRetentionDays },
    ),
    agentsSeeAllProjects: optional(
      z.boolean('true or false'),
      "Whether the MCP server and the chat tools may tell an agent of other projects than its workspace: their names, costs and sessions' titles.",
      { default: false },
    ),
    dismissedFindings: optional(
      list(z.string('a text')),
      'Findings that are no longer proposed, by a hash of their id.',
    ),
    mutedFindings: optional(list(mutedFinding), 'Kinds of finding that are no longer proposed in a project.'),
  });

/** What a file may hold. */
export type WrittenSettings = z.output<ReturnType<typeof settingsSchema>>;

export type Settings = Readonly<WrittenSettings & Required<Pick<WrittenSettings, keyof typeof DEFAULTS>>>;
export type SettingName = keyof Settings;
