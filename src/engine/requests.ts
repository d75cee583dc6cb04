// The one typed set of queries that every door calls. Requests and answers are plain JSON.
import type { ForgetRequest } from '../actions/forget';
import type { History } from '../queries/history';
import { catalog } from '../queries/catalog';
import { context } from '../queries/context';
import { diagnose } from '../queries/diagnose';
import { agents, doctor } from '../queries/doctor';
import { loadAhead } from '../queries/load-ahead';
import { choices, overview } from '../queries/overview';
import { sessions } from '../queries/sessions';
import { imports, planForget } from '../actions/forget-plan';
import { setAside } from '../queries/dismissals';
import { status } from '../queries/status';
import { summary } from '../queries/summary';
import { callText, excerpts, lineNumber } from '../queries/transcript';
import { savings, waste } from '../queries/waste';
import { wasteReport } from '../queries/waste-report';
import { SIGNALS } from '../queries/quality';
import { ATTRIBUTION } from '../queries/attribution';
import { SAVINGS } from '../queries/savings';
import type { AppliedChange } from '../queries/savings/records';
import { LIMITS } from '../queries/limits';
import { PRICES } from '../queries/prices';
import { PROMPTS } from '../prompts/queries';
import { ASSISTANCE } from '../queries/assistance';
import { PORTABILITY } from '../export';
import { unmatched } from '../queries/filter-names';

export const QUERIES = {
  agents,
  callText,
  catalog,
  choices,
  context,
  diagnose,
  doctor,
  excerpts,
  forget: async (history: History, request: ForgetRequest) =>
    (await import('../actions/forget')).forget(history, request),
  recordApplied: async (history: History, change: AppliedChange) =>
    (await import('../actions/applied-changes')).recordApplied(history, change),
  imports,
  planForget,
  lineNumber,
  loadAhead,
  overview,
  savings,
  sessions,
  setAside,
  status,
  summary,
  unmatched,
  waste,
  wasteReport,
  ...SIGNALS,
  ...ATTRIBUTION,
  ...SAVINGS,
  ...LIMITS,
  ...PRICES,
  ...PROMPTS,
  ...ASSISTANCE,
  ...PORTABILITY,
} satisfies Record<string, (history: History, request: never) => unknown>;

export type QueryName = keyof typeof QUERIES;
export type RequestOf<N extends QueryName> = Parameters<(typeof QUERIES)[N]> extends [History, infer R] ? R : object;
export type AnswerOf<N extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[N]>>;
export type Ask = <N extends QueryName>(name: N, request: RequestOf<N>) => Promise<AnswerOf<N>>;
