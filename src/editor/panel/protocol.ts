// The messages between the panel's host and its page. The page imports only the types.
import * as z from 'zod/mini';
import { RECEIPT_GROUPINGS } from '../../analysis/attribution/receipt';
import { FINDING_KINDS } from '../../analysis/detectors';
import type { Progress } from '../../ingest/options';
import type { QueryName, RequestOf } from '../../engine/requests';
import type { Filter } from '../../queries/selection';
import { OUTCOMES } from '../../reports/quality';
import type { SessionKey } from '../../model/session';
import { PROMPT_ACTIONS } from '../prompts/messages';

const text = z.optional(z.string());
const filter = z.optional(
  z.object({
    since: text,
    until: text,
    agent: text,
    model: text,
    project: text,
    branch: text,
    pr: text,
    person: text,
    folders: z.optional(z.readonly(z.array(z.string()))),
  }),
);
const session = z.custom<SessionKey>((key) => typeof key === 'string' && key.includes(':'));
const paging = {
  sort: z.optional(z.object({ column: z.string(), descending: z.boolean() })),
  limit: z.optional(z.int()),
};
const by = z.enum(RECEIPT_GROUPINGS);
const focus = z.optional(z.union([z.object({ outcome: z.enum(OUTCOMES) }), z.object({ by, source: z.string() })]));
const place = z.object({ source: z.string(), position: z.nullable(z.int()) });
const kind = z.enum(FINDING_KINDS);
const cause = z.object({ kind, category: z.enum(['waste', 'advice']), cause: z.string() });
const muting = z.object({
  kind,
  projects: z.readonly(z.array(z.object({ project: z.nullable(z.string()), projectLabel: z.string() }))),
});
const flag = z.optional(z.boolean());
const change = {
  agent: z.string(),
  lever: z.string(),
  value: z.union([z.number(), z.string(), z.readonly(z.array(z.string())), z.null()]),
};

/** The queries that the page may ask, and the shape of each request. */
const REQUESTS = {
  appliedChanges: z.object({}),
  attribution: z.object({ filter, by }),
  callText: z.object({ session, thread: z.string(), call: z.int() }),
  sessionPage: z.object({ filter, search: text, focus, compare: z.optional(z.array(session)), ...paging }),
  choices: z.object({}),
  compare: z.object({ filter, acrossAgents: z.optional(z.boolean()), repriceAs: text }),
  context: z.object({ filter }),
  diagnose: z.object({ session }),
  dismissals: z.object({}),
  excerpts: z.object({ places: z.array(place) }),
  findingGroups: z.object({
    filter,
    kinds: z.optional(z.readonly(z.array(kind))),
    limit: paging.limit,
    withFolded: flag,
  }),
  findingsOfCause: z.object({ filter, cause, withFolded: flag, ...paging }),
  openings: z.object({ session }),
  overview: z.object({ filter, stackBy: z.enum(['agent', 'model', 'project', 'person']) }),
  judgePlan: z.object({ filter, inEditor: z.literal(true) }),
  promptCluster: z.object({ filter, fingerprint: z.string() }),
  promptClusters: z.object({ filter }),
  promptRepeats: z.object({ filter }),
  promptReport: z.object({ filter }),
  promptTiers: z.object({ filter }),
  pullRequestReport: z.object({ filter }),
  ranking: z.object({ filter, of: z.enum(['projects', 'branches', 'sessions', 'turns']) }),
  savingsLevers: z.object({ filter, from: z.literal('now') }),
  // The page names no folder, since that would choose which settings files are read.
  savingsPlan: z.object({ filter }),
  searchPlan: z.object({ filter, text: z.string() }),
  searchStep: z.object({ filter, text: z.string(), sessions: z.readonly(z.array(session)) }),
  standingCosts: z.object({ filter }),
  trySavings: z.object({ filter, from: z.literal('now'), levers: z.readonly(z.array(z.object(change))) }),
  turnText: z.object({ session, turn: z.int() }),
  wasteReport: z.object({ filter }),
} satisfies { [N in QueryName]?: z.ZodMiniType<RequestOf<N>> };

export type PageQuery = keyof typeof REQUESTS;

export const PAGE_MESSAGE = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({
    type: z.literal('ask'),
    id: z.int(),
    name: z.enum(Object.keys(REQUESTS) as PageQuery[]),
    request: z.unknown(),
  }),
  // The page's filters and choices as JSON, for the next time that the panel opens.
  z.object({ type: z.literal('remember'), state: z.string() }),
  z.object({ type: z.literal('openLog'), place }),
  // The page only names a finding, so it cannot make up an action.
  z.object({ type: z.literal('runAction'), session, finding: z.string(), isForCause: flag }),
  // Likewise a pull request, so it cannot make up an address.
  z.object({ type: z.literal('openPullRequest'), key: z.string() }),
  z.object({
    type: z.literal('setAside'),
    request: z.union([
      z.object({ dismiss: z.string() }),
      z.object({ undismiss: z.string() }),
      z.object({ mute: muting }),
      z.object({ unmute: muting }),
    ]),
  }),
  // Nor can it name a file or a key: the engine checks the lever, its value and the home, and works out the edit.
  z.object({ type: z.literal('applySaving'), ...change, home: z.optional(z.string()) }),
  z.object({ type: z.literal('undoSaving'), id: z.string() }),
  // These only open the editor's own questions and views.
  z.object({ type: z.literal('mergeProjects'), project: z.string() }),
  z.object({
    type: z.literal('runCommand'),
    command: z.enum(['showSample', 'addHome', 'doctor', 'openSharedSettings']),
  }),
  z.object({ type: z.literal('copyDiagnosis'), session }),
  z.object({ type: z.literal('promptAction'), action: z.enum(PROMPT_ACTIONS), filter, id: text }),
  z.object({
    type: z.literal('exportCsv'),
    name: z.string().check(z.regex(/^[a-z-]+$/)),
    header: z.array(z.string()),
    rows: z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()]))),
  }),
]);

export type PageMessage = z.infer<typeof PAGE_MESSAGE>;

export const parseRequest = <N extends PageQuery>(name: N, request: unknown): RequestOf<N> =>
  REQUESTS[name].parse(request) as RequestOf<N>;

export interface EngineState {
  readonly isSample: boolean;
  readonly progress: Progress | null;
  /** What the totals of a remote window lack. */
  readonly remoteNote: string | null;
}

/** The turn to open on a session's page, and the words to mark in it. */
export interface TurnTarget {
  readonly turn?: number;
  readonly sought?: string;
}

/** What to bring into view on a session's page. */
export type Target = TurnTarget | { readonly finding: string };

export type Destination =
  | { readonly type: 'showReport'; readonly filter?: Filter }
  | { readonly type: 'showSavings' }
  | { readonly type: 'showSession'; readonly session: SessionKey; readonly target?: Target };

export type HostMessage =
  | Destination
  /** Answers may differ now. */
  | { readonly type: 'changed'; readonly engine: EngineState }
  /** As JSON's bytes: the editor would hold up its host's thread to encode a large answer itself. */
  | { readonly type: 'answer'; readonly id: number; readonly answer: Uint8Array }
  | { readonly type: 'error'; readonly id: number; readonly message: string };
