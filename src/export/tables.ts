// The documented tables, for SQL and for every export. Adding a column keeps the schema's version; anything else raises it.
import type { Finding } from '../analysis/detectors';
import { byCount } from '../analysis/metrics';
import { idOf } from '../io/hash';
import type { Calendar } from '../model/calendar';
import type { Id, MarkFact } from '../model/facts';
import { isError, isFailure, modelOf, type Spend, type ToolCall } from '../model/session';
import { totalTokens } from '../model/tokens';
import type { Usage } from '../model/totals';
import type { PullRequests } from '../queries/pull-requests';
import type { SessionSaving } from '../queries/savings/by-session';
import type { SessionView } from '../queries/sessions';
import { shownSubject, shownVerb, type Disclosure } from './disclosure';

export type Cell = string | number | null;
/** The cell of a time or a day is text in ISO 8601. */
export type ColumnType = 'TEXT' | 'INTEGER' | 'REAL' | 'TIME' | 'DAY';

/** What all the rows of one session share. */
export interface RowContext {
  readonly view: SessionView;
  readonly shown: Disclosure;
  readonly calendar: Calendar;
  readonly pullRequests: PullRequests;
}

export interface CallEntry {
  readonly id: Id;
  readonly spend: Spend;
  readonly usage: Usage;
  readonly branch: string | null;
  readonly turn: number | null;
  readonly filed: Filed;
}

/** A call's share of its session's counts, so that those can be added up again from any of its calls. */
export interface Filed {
  prompts: number;
  toolUses: number;
  toolErrors: number;
  editTurnsBegun: number;
  oneShotTurnsBegun: number;
}

export interface FindingEntry extends Finding {
  readonly selectedWasteUsd: number | null;
  readonly shownAt: Spend | undefined;
}

export interface ToolCallEntry {
  readonly toolCall: ToolCall;
  readonly issuer: Spend | undefined;
  readonly model: string;
  readonly segment: Id;
  readonly commits: readonly MarkFact[];
}

type Value<Row, V> = (row: Row, owner: RowContext) => V | null | undefined;
type Column<Row> = readonly [ColumnType, Value<Row, string | number | boolean>];

export type Columns = readonly (readonly [name: string, type: ColumnType])[];

export interface Table<Row> {
  readonly columns: Columns;
  cells(row: Row, owner: RowContext): Cell[];
  /** The same table with only its first column, and those that pass the test. */
  only(isWanted: (name: string) => boolean): Table<Row>;
}

const text = <Row>(value: Value<Row, string>): Column<Row> => ['TEXT', value];
const whole = <Row>(value: Value<Row, number | boolean>): Column<Row> => ['INTEGER', value];
const real = <Row>(value: Value<Row, number>): Column<Row> => ['REAL', value];
const moment = <Row>(timeOf: (row: Row) => number): Column<Row> => ['TIME', (row) => isoTime(timeOf(row))];

function tableOf<Row>(columns: Record<string, Column<Row>>): Table<Row> {
  const values = Object.values(columns).map(([, value]) => value);
  return {
    columns: Object.entries(columns).map(([name, [type]]) => [name, type]),
    cells: (row, owner) =>
      values.map((value) => {
        const cell = value(row, owner) ?? null;
        return typeof cell === 'boolean' ? Number(cell) : cell;
      }),
    only: (isWanted) =>
      tableOf(Object.fromEntries(Object.entries(columns).filter(([name], i) => i === 0 || isWanted(name)))),
  };
}

const HALF = 16 ** 7;
/** In two halves, as small numbers are written many times more quickly. */
const hex = (id: Id): string =>
  id < HALF ? id.toString(16) : ((id / HALF) | 0).toString(16) + ((id % HALF) | 0).toString(16).padStart(7, '0');
const rowId = (id: Id, { view }: RowContext) => `${view.agent}:${hex(id)}`;
const isoTime = (time: number) => (time > 0 ? new Date(time).toISOString() : null);

function shownPullRequest(segment: Id, { pullRequests, shown }: RowContext): string | undefined {
  return pullRequests.of(segment)?.key.replace(/^.*(?=#)/s, (repository) => shown.repository(repository)!);
}

const WHOSE: Record<string, Column<unknown>> = {
  agent: text((_, { view }) => view.agent),
  person: text((_, { shown }) => shown.person),
  project: text((_, { shown }) => shown.project),
};

const whereAndWhen = <Row>(timeOf: (row: Row) => number): Record<string, Column<Row>> => ({
  sessionKey: text((_, { view }) => view.key),
  sessionId: text((_, { view }) => view.id),
  ...WHOSE,
  time: moment(timeOf),
  day: ['DAY', (row, { calendar }) => (timeOf(row) > 0 ? calendar.dayOf(timeOf(row)) : null)],
});

const sessions = tableOf<SessionView>({
  key: text(({ key }) => key),
  id: text(({ id }) => id),
  ...WHOSE,
  branch: text(({ branch }, { shown }) => shown.branch(branch)),
  title: text(({ title }, { shown }) => shown.prose(title)),
  parent: text(({ parent }) => parent),
  models: text(({ models }, { shown }) => models.map(shown.model).join(' ')),
  startedAt: moment(({ metrics }) => Date.parse(metrics.startedAt)),
  endedAt: moment(({ endedAt }) => endedAt),
  ...byCount((name) => whole<SessionView>(({ metrics }) => metrics[name])),
  durationMs: whole(({ metrics }) => metrics.durationMs),
  activeMs: whole(({ metrics }) => metrics.activeMs),
  costUsd: real(({ metrics }) => metrics.costUsd),
  selectedCostUsd: real(({ selectedCostUsd }) => selectedCostUsd),
  unpricedCalls: whole(({ cost }) => cost.unpricedCalls),
  partialCalls: whole(({ cost }) => cost.partialCalls),
  wasteUsd: real(({ wasteUsd }) => wasteUsd),
  longestFailureStreak: whole(({ longestFailureStreak }) => longestFailureStreak),
  outcome: text(({ outcome }) => outcome),
  confidence: text(({ confidence }) => confidence),
  editTurns: whole(({ editTurns }) => editTurns),
  oneShotTurns: whole(({ oneShotTurns }) => oneShotTurns),
  oneShotRate: real(({ oneShotRate }) => oneShotRate),
  score: real(({ score }) => score),
  grade: text(({ grade }) => grade),
  selectedWasteUsd: real(({ selectedWasteUsd }) => selectedWasteUsd),
  loggedTokens: whole(({ mismatch }) => mismatch?.loggedTokens),
  projectName: text((_, { shown }) => shown.projectName),
  checkout: text((_, { shown }) => shown.root),
});

const calls = tableOf<CallEntry>({
  id: text(({ id }, owner) => rowId(id, owner)),
  ...whereAndWhen(({ spend }) => spend.fact.time),
  branch: text(({ branch }, { shown }) => shown.branch(branch)),
  thread: text(({ spend }) => spend.fact.thread || null),
  turn: whole(({ turn }) => turn),
  model: text(({ spend }, { shown }) => shown.model(modelOf(spend))),
  purpose: text(({ spend }) => spend.fact.purpose ?? 'step'),
  calls: whole(({ usage }) => usage.calls),
  inputTokens: whole(({ spend }) => spend.fact.input),
  outputTokens: whole(({ spend }) => spend.fact.output),
  cacheReadTokens: whole(({ spend }) => spend.fact.cacheRead),
  cacheWriteTokens: whole(({ spend }) => spend.fact.cacheWrite),
  reasoningTokens: whole(({ spend }) => spend.fact.reasoning),
  totalTokens: whole(({ spend }) => totalTokens(spend.fact)),
  costUsd: real(({ usage }) => usage.costUsd),
  vendorCostUsd: real(({ usage }) => usage.vendorCostUsd),
  costSource: text(({ spend }) => spend.costSource),
  unpricedCalls: whole(({ usage }) => usage.unpricedCalls),
  partialCalls: whole(({ usage }) => usage.partialCalls),
  stop: text(({ spend }) => spend.fact.stop),
  pr: text(({ spend }, owner) => shownPullRequest(spend.segment, owner)),
  prUrl: text(({ spend }, { pullRequests, shown }) => shown.address(pullRequests.of(spend.segment)?.url ?? null)),
  leadsToCommit: whole(({ spend }, { pullRequests }) => pullRequests.isCommitted(spend.segment)),
  prompts: whole(({ filed }) => filed.prompts),
  toolUses: whole(({ filed }) => filed.toolUses),
  toolErrors: whole(({ filed }, { view }) => (view.metrics.errors === null ? null : filed.toolErrors)),
  editTurnsBegun: whole(({ filed }) => filed.editTurnsBegun),
  oneShotTurnsBegun: whole(({ filed }) => filed.oneShotTurnsBegun),
});

const toolCalls = tableOf<ToolCallEntry>({
  // Some agents number their tool calls afresh in each session.
  id: text(({ toolCall, issuer }, owner) => rowId(idOf(issuer?.fact.id ?? owner.view.id, toolCall.fact.id), owner)),
  ...whereAndWhen(({ toolCall }) => toolCall.fact.time),
  callId: text(({ issuer }, owner) => issuer && rowId(issuer.fact.id, owner)),
  thread: text(({ toolCall }) => toolCall.fact.thread || null),
  turn: whole(({ toolCall }) => toolCall.turn),
  model: text(({ model }, { shown }) => shown.model(model)),
  name: text(({ toolCall }, { shown }) => shown.name(toolCall.fact.name)),
  role: text(({ toolCall }) => toolCall.fact.role),
  verb: text(({ toolCall }, { shown }) => shownVerb(toolCall.fact, shown)),
  subject: text(({ toolCall }, { shown }) => shownSubject(toolCall.fact, shown)),
  path: text(({ toolCall: { fact } }, { shown }) => shown.path(fact.writes[0] ?? fact.reads[0] ?? null)),
  status: text(({ toolCall }) => toolCall.result?.status),
  exitCode: whole(({ toolCall }) => toolCall.result?.exitCode),
  isError: whole(({ toolCall }) => toolCall.result && isError(toolCall)),
  isFailure: whole(({ toolCall }) => toolCall.result && isFailure(toolCall)),
  resultBytes: whole(({ toolCall }) => toolCall.result?.bytes),
  pr: text(({ segment }, owner) => shownPullRequest(segment, owner)),
  commits: whole(({ commits }) => commits.filter(({ kind }) => kind === 'commit').length),
  commitHashes: text(({ commits }, { shown }) =>
    shown.address(commits.flatMap(({ label }) => label ?? []).join(' ') || null),
  ),
});

const findings = tableOf<FindingEntry>({
  id: text(({ id }, owner) => rowId(idOf(id), owner)),
  ...whereAndWhen(({ time }) => time),
  thread: text(({ thread }) => thread || null),
  model: text(({ model }, { shown }) => shown.model(model)),
  kind: text(({ kind }) => kind),
  category: text(({ category }) => category),
  severity: text(({ severity }) => severity),
  subject: text(({ subject }, { shown }) => shown.prose(subject)),
  message: text(({ message }, { shown }) => shown.prose(message)),
  tokens: whole(({ tokens }) => tokens && Math.round(tokens)),
  costUsd: real(({ costUsd }) => costUsd),
  wasteUsd: real(({ wasteUsd }) => wasteUsd),
  selectedWasteUsd: real(({ selectedWasteUsd }) => selectedWasteUsd),
  atCallId: text(({ shownAt }, owner) => shownAt && rowId(shownAt.fact.id, owner)),
});

const savings = tableOf<SessionSaving>({
  sessionKey: text(({ session }) => session),
  ...WHOSE,
  lever: text(({ lever }) => lever),
  // A list of things to turn off is drawn from all projects, even those that the export leaves out.
  value: text(({ value }, { shown }) => (typeof value === 'object' ? null : shown.model(String(value)))),
  lowUsd: real(({ saving }) => saving.low),
  usualUsd: real(({ saving }) => saving.usual),
  highUsd: real(({ saving }) => saving.high),
});

export const TABLES = { sessions, calls, tool_calls: toolCalls, findings };

export type TableName = keyof typeof TABLES;
export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

/** An engine that queries Parquet can't replay calls, so it is given the results. */
export const PARQUET_TABLES = { ...TABLES, savings };

export type ParquetTableName = keyof typeof PARQUET_TABLES;
export const PARQUET_TABLE_NAMES = Object.keys(PARQUET_TABLES) as ParquetTableName[];

export const columnNames = (table: TableName): string[] => TABLES[table].columns.map(([name]) => name);
