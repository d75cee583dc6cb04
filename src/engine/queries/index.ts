// The one typed set of queries that every door calls. Requests and answers are plain JSON.
import type { ForgetRequest } from '../forget';
import type { History } from '../history';
import { catalog } from './catalog';
import { context } from './context';
import { diagnose } from './diagnose';
import { agents, doctor } from './doctor';
import { loadAhead } from './load-ahead';
import { choices, overview } from './overview';
import { sessions } from './sessions';
import { imports, planForget } from './forget';
import { setAside } from './dismissals';
import { status } from './status';
import { summary } from './summary';
import { callText, excerpts, lineNumber } from './transcript';
import { savings, waste } from './waste';
import { wasteReport } from './waste-report';
import { SIGNALS } from './signals';
import { ATTRIBUTION } from './attribution';
import { SAVINGS } from './savings';
import { LIMITS } from './limits';
import { PRICES } from './prices';
import { PROMPTS } from './prompts';
import { ASSISTANCE } from './assistance';
import { PORTABILITY } from './portability';
import { unmatched } from './filter-names';

export const QUERIES = {
  agents,
  callText,
  catalog,
  choices,
  context,
  diagnose,
  doctor,
  excerpts,
  forget: async (history: History, request: ForgetRequest) => (await import('../forget')).forget(history, request),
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
