// The one typed set of queries that every door calls. Requests and answers are plain JSON.
import { keepCatalog, priceSource } from '../actions/download-prices';
import { noteSavedFixes, recordFix } from '../actions/fixes';
import { claimNotice } from '../actions/notices';
import { removePrice, removePrices, setDailyPrices, setPrice } from '../actions/prices';
import { mergeProjects, renameProject, splitProject } from '../actions/projects';
import { changePromptList } from '../actions/prompt-lists';
import { addHome, setAllowance, setBudget, setPlan, setTimeZone, setAside } from '../actions/settings';
import { lazily, type AnswerFrom, type RequestTo } from '../model/ask';
import { agentScope, agentSession } from '../queries/agent-access';
import { branchCost, branches } from '../queries/branches';
import { context } from '../queries/attribution/context';
import { fixes } from '../queries/fixes';
import { liveLoops } from '../queries/live-loops';
import { instructionPrices, serverPrices } from '../queries/price-tags';
import { attribution } from '../queries/attribution/receipts';
import { standingCosts } from '../queries/attribution/standing-costs';
import { expensiveFiles } from '../queries/expensive-files';
import type { History, TotalsHistory } from '../queries/history';
import { SEARCH } from '../queries/search';
import { sessionPage } from '../queries/session-page';
import { agents, doctor } from '../queries/doctor';
import { homeOf, searchedHomes } from '../queries/homes';
import { blocks } from '../queries/limits/blocks';
import { allowance, budgetAlerts, badSettings, spendingSettings } from '../queries/limits/budgets';
import { limits } from '../queries/limits/limits';
import { choices, overview, ranking } from '../queries/overview';
import { ownPrices, priceNeeds, prices } from '../queries/prices';
import { projectRoots, projects } from '../queries/projects/list';
import { pullRequestReport } from '../queries/pull-requests/report';
import { compare } from '../queries/quality/compare';
import { openings } from '../queries/quality/turns';
import { sessions } from '../queries/sessions';
import { imports, planForget } from '../actions/forget-plan';
import { status, topFinding } from '../queries/status';
import { summary, summaryWithQuality } from '../queries/summary';
import { callText, excerpts, lineNumber, turnText } from '../queries/transcript';
import { dismissals, findingGroups, foldedFindings, waste } from '../queries/waste';
import { findingsOfCause, wasteReport } from '../queries/waste-report';
import { latestSession } from '../queries/window';
import type { Depth } from '../rollups/packs';
import { EXPORTS, IMPORTS } from '../export';
import { unmatched } from '../queries/filter-names';

/** These never wait for details. The compiler refuses any here that could reach them. */
const NEED_ONLY_TOTALS = {
  addHome,
  agents,
  allowance,
  badSettings,
  blocks,
  budgetAlerts,
  claimNotice,
  homeOf,
  searchedHomes,
  latestSession,
  limits,
  mergeProjects,
  projectRoots,
  projects,
  renameProject,
  setAllowance,
  setBudget,
  setPlan,
  setTimeZone,
  spendingSettings,
  splitProject,
  status,
  summary,
  turnText,
  unmatched,
  ...IMPORTS,
  ...SEARCH,
} satisfies Record<string, (history: TotalsHistory, request: never) => unknown>;

/** What a user changes, and the steps that lead up to it. */
const ACTIONS = {
  changePromptList,
  keepCatalog,
  noteSavedFixes,
  planForget,
  priceSource,
  recordFix,
  removePrice,
  removePrices,
  setAside,
  setDailyPrices,
  setPrice,
  forget: lazily(async () => (await import('../actions/forget')).forget),
  recordApplied: lazily(async () => (await import('../actions/applied-changes')).recordApplied),
};

/** These load the price catalog or SQLite, which other queries should not wait for. */
const SAVINGS_AND_PROMPTS = {
  savingsPlan: lazily(async () => (await import('../queries/savings/plan')).savingsPlan),
  trySavings: lazily(async () => (await import('../queries/savings/plan')).trySavings),
  savingsLevers: lazily(async () => (await import('../queries/savings/plan')).savingsLevers),
  sessionSavings: lazily(async () => (await import('../queries/savings/session')).sessionSavings),
  compactingNow: lazily(async () => (await import('../queries/savings/session')).compactingNow),
  settingTargets: lazily(async () => (await import('../queries/savings/applied')).settingTargets),
  settingEdit: lazily(async () => (await import('../queries/savings/applied')).settingEdit),
  appliedChanges: lazily(async () => (await import('../queries/savings/applied')).appliedChanges),
  undoEdit: lazily(async () => (await import('../queries/savings/applied')).undoEdit),
  promptReport: lazily(async () => (await import('../prompts/queries/report')).promptReport),
  promptBuild: lazily(async () => (await import('../prompts/queries/clusters')).promptBuild),
  promptClusters: lazily(async () => (await import('../prompts/queries/clusters')).promptClusters),
  promptCluster: lazily(async () => (await import('../prompts/queries/clusters')).promptCluster),
  promptRepeats: lazily(async () => (await import('../prompts/queries/repeats')).promptRepeats),
  promptTiers: lazily(async () => (await import('../prompts/queries/tiers')).promptTiers),
  judgePlan: lazily(async () => (await import('../prompts/queries/plan')).judgePlan),
  judgeRequest: lazily(async () => (await import('../prompts/queries/verdicts')).requestFor),
  judgeSample: lazily(async () => (await import('../prompts/queries/verdicts')).judgeSample),
  saveVerdict: lazily(async () => (await import('../prompts/queries/verdicts')).saveVerdict),
};

export const REQUESTS = {
  agentScope,
  agentSession,
  attribution,
  branchCost,
  branches,
  callText,
  sessionPage,
  choices,
  compare,
  context,
  diagnose: lazily(async () => (await import('../queries/diagnose')).diagnose),
  dismissals,
  doctor,
  excerpts,
  expensiveFiles,
  findingGroups,
  findingsOfCause,
  fixes,
  foldedFindings,
  imports,
  instructionPrices,
  lineNumber,
  liveLoops,
  openings,
  overview,
  ownPrices,
  priceNeeds,
  prices,
  ranking,
  pullRequestReport,
  serverPrices,
  sessions,
  standingCosts,
  summaryWithQuality,
  topFinding,
  waste,
  wasteReport,
  ...NEED_ONLY_TOTALS,
  ...ACTIONS,
  ...SAVINGS_AND_PROMPTS,
  ...EXPORTS,
} satisfies Record<string, (history: History, request: never) => unknown>;

export type QueryName = keyof typeof REQUESTS;
export type RequestOf<N extends QueryName> = RequestTo<(typeof REQUESTS)[N]>;
export type AnswerOf<N extends QueryName> = AnswerFrom<(typeof REQUESTS)[N]>;
export type Ask = <N extends QueryName>(name: N, request: RequestOf<N>) => Promise<AnswerOf<N>>;

/** How much of each session's rollup must be made before a query runs. */
export const depthOf = (name: QueryName): Depth => (name in NEED_ONLY_TOTALS ? 'totals' : 'details');
