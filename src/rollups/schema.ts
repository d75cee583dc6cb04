// How rollups lie on disk. `Rollup` in analysis/ says what the fields mean, and the compiler holds the two together.
import { byCount } from '../analysis/metrics';

const COST = {
  costUsd: 'number',
  unpricedCalls: 'number',
  partialCalls: 'number',
  mismatchedCalls: 'number',
  missingLogs: 'number',
} as const;

const BUCKET = {
  time: 'number',
  model: 'text',
  branch: 'text',
  segment: 'number',
  calls: 'number',
  userPrompts: 'number',
  toolCalls: 'number',
  toolErrors: 'number',
  tokens: { input: 'number', cacheRead: 'number', cacheWrite: 'number', output: 'number', reasoning: 'number' },
  ...COST,
  vendorCostUsd: 'number',
  creditsUsd: 'number',
} as const;

const READING = {
  time: 'number',
  name: 'text',
  windowMinutes: 'number',
  usedPercent: 'number',
  resetsAt: 'number',
  plan: 'text',
} as const;

const ROW = {
  id: 'text',
  title: 'text',
  cwd: 'text',
  branch: 'text',
  parent: 'text',
  models: 'json',
  metrics: {
    ...byCount(() => 'number' as const),
    costUsd: 'number',
    startedAt: 'text',
    durationMs: 'number',
    activeMs: 'number',
  },
  cost: { ...COST, creditsUsd: 'number' },
  mismatch: 'json',
  endedAt: 'number',
  wasteUsd: 'number',
  findingCounts: 'json',
  longestFailureStreak: 'number',
  subagents: 'json',
  log: 'text',
} as const;

const OUTLOOK = {
  model: 'text',
  contextTokens: 'number',
  contextWindow: 'number',
  cache: { isPresent: 'presence', expiresAt: 'number', isCertain: 'flag' },
  nextPrompt: { isPresent: 'presence', warmUsd: 'number', coldUsd: 'number' },
} as const;

const QUALITY = {
  outcome: 'text',
  confidence: 'text',
  reason: 'text',
  editTurns: 'number',
  oneShotTurns: 'number',
  verifiedTurns: 'number',
  isSettled: 'flag',
  lost: 'number',
  avoidableShare: 'number',
} as const;

const REQUEST = {
  setup: 'json',
  activity: 'text',
  prompt: { isPresent: 'presence', role: 'text', hash: 'number', bytes: 'number', source: 'text', position: 'number' },
  buckets: [BUCKET],
} as const;

const FINDING = {
  id: 'text',
  kind: 'text',
  category: 'text',
  sessionId: 'text',
  agent: 'text',
  thread: 'text',
  call: 'number',
  time: 'number',
  model: 'text',
  severity: 'text',
  cause: 'text',
  folded: 'text',
  subject: 'text',
  message: 'text',
  tokens: 'number',
  costUsd: 'number',
  wasteUsd: 'number',
  evidence: [{ label: 'text', source: 'text', position: 'number' }],
  action: 'json',
  details: 'rest',
} as const;

const TURN = {
  turn: 'number',
  time: 'number',
  model: 'text',
  branch: 'text',
  segment: 'number',
  activity: 'text',
  ...COST,
  calls: 'number',
  activeMs: 'number',
  toolCalls: 'number',
  failures: 'number',
  editing: { isPresent: 'presence', retries: 'number', oneShot: 'flag', verified: 'flag' },
  use: {
    calls: 'number',
    costUsd: 'number',
    input: 'number',
    cacheRead: 'number',
    cacheWrite: 'number',
    cacheWrite1h: 'number',
    output: 'number',
  },
  isMixed: 'flag',
} as const;

const COSTS = [{ source: 'text', costUsd: 'number' }] as const;
const ITEMS = [{ name: 'text', tokens: 'number', costUsd: 'number', uses: 'number' }] as const;

export const BREAKDOWN_SCHEMA = {
  context: [{ kind: 'text', source: 'text', count: 'number', bytes: 'number' }],
  receipt: { tool: COSTS, file: COSTS, command: COSTS, mcp: COSTS, skill: COSTS, subagent: COSTS, turn: COSTS },
  standing: { tokens: 'number', file: ITEMS, server: ITEMS, skill: ITEMS },
} as const;

const TRACED_CALL = {
  time: 'number',
  setup: 'number',
  segment: 'number',
  kind: 'text',
  input: 'number',
  cacheRead: 'number',
  cacheWrite: 'number',
  cacheWrite1h: 'number',
  output: 'number',
  reasoning: 'number',
  webSearches: 'number',
  costUsd: 'number',
  startsTurn: 'flag',
  isCold: 'flag',
  compaction: { isPresent: 'presence', isAutomatic: 'flag', reached: 'number' },
  rereadTokens: 'number',
} as const;

const THREAD_TRACE = {
  id: 'text',
  role: 'text',
  editsFiles: 'flag',
  inheritsModel: 'flag',
  start: 'number',
  offers: 'json',
  setups: 'json',
  calls: [TRACED_CALL],
  shellOutputs: [{ call: 'number', tokens: 'number' }],
} as const;

export const ROLLUP_SCHEMA = {
  origin: { agent: 'text', home: 'text', project: 'text' },
  address: 'text',
  remote: 'number',
  pushedTo: ['text'],
  buckets: [BUCKET],
  segments: [{ id: 'number', time: 'number', branches: ['text'], next: 'text', leadsToCommit: 'flag' }],
  pullRequests: [{ key: 'text', url: 'text', time: 'number', branch: 'text', isOpened: 'flag' }],
  commitBuckets: ['number'],
  limits: [READING],
  startedAt: 'number',
  row: ROW,
  outlook: OUTLOOK,
  quality: QUALITY,
  requests: [REQUEST],
  findings: [FINDING],
  findingParts: [[{ bucket: 'number', costUsd: 'number', wasteUsd: 'number' }]],
  cacheUse: { lifeMs: 'number', longCacheSavingUsd: 'number' },
  missingSubagents: 'number',
  turns: [TURN],
  turnParts: [{ turn: 'number', bucket: 'number', ...COST }],
  breakdown: BREAKDOWN_SCHEMA,
  namedBreakdowns: [{ by: 'text', name: 'text', breakdown: BREAKDOWN_SCHEMA }],
  trace: { threads: [THREAD_TRACE], compactions: 'json', textSizes: 'json', used: 'json' },
} as const;
