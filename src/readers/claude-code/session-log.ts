import path from 'node:path';
import { idOf } from '../../io/hash';
import { pushBounded } from '../../model/collections';
import type { FactSink, Id } from '../../model/facts';
import { lineFormat } from '../shared/formats';
import { pullRequestMark } from '../shared/git-output';
import { namedToolId } from '../shared/ids';
import { addTitle, TitleRank } from '../shared/titles';
import { readAssistant } from './assistant';
import { readAttachment } from './attachments';
import { isListed, record as shape, RELAYED, type Line, type LogRecord, State } from './line';
import { quote } from './quote';
import { readUser } from './user';

const MOST_SIDECHAIN_LINKS = 200;

function threadOf(line: Line, state: State): string {
  if (!line.isSidechain) return '';
  if (line.agentId) return line.agentId;
  const thread =
    state.sidechains.findLast(([uuid]) => uuid === line.parentUuid)?.[1] ??
    `sidechain-${(line.uuid ?? 0).toString(36)}`;
  pushBounded(state.sidechains, [line.uuid ?? 0, thread], MOST_SIDECHAIN_LINKS);
  return thread;
}

/** The first folder is the session's: a later `cd` doesn't move it. */
function addPlace({ cwd, gitBranch, entrypoint }: Line, id: Id, state: State, facts: FactSink): void {
  if (cwd === undefined || isListed(state.placed, facts)) return;
  state.placed.push([facts.session, facts.thread]);
  facts.add('about', { id, cwd, branch: gitBranch || null, scripted: entrypoint?.startsWith('sdk') });
}

function addTotals({ modelUsage = [], hasUnknownModelCost, startTime }: Line, facts: FactSink): void {
  const checkpoint = idOf(facts.session, JSON.stringify(modelUsage.toSorted()));
  for (const [model, total] of modelUsage) {
    facts.add('total', {
      id: idOf(checkpoint, model),
      checkpoint,
      model,
      since: startTime,
      input: total.inputTokens,
      cacheRead: total.cacheReadInputTokens,
      cacheWrite: total.cacheCreationInputTokens,
      cacheWrite1h: total.cacheCreationEphemeral1hInputTokens,
      output: total.outputTokens,
      reasoning: total.thinkingTokens,
      webSearches: total.webSearchRequests,
      loggedUsd: hasUnknownModelCost ? null : total.costUSD || null,
    });
  }
  facts.add('mark', { id: checkpoint, kind: 'shutdown' });
}

function addSessionTitle(title: string | undefined, rank: TitleRank, state: State, facts: FactSink): void {
  const signature = idOf(title ?? '', rank);
  if (signature !== state.lastTitle) addTitle(facts, title, rank);
  state.lastTitle = signature;
}

/** The record is repeated for as long as the link holds, and the first one stands. */
function addLink({ prUrl, prRepository, prNumber }: LogRecord, facts: FactSink): void {
  const mark = pullRequestMark('pr-linked', prUrl, prRepository, prNumber);
  if (mark) facts.add('mark', { ...mark, id: idOf(facts.session, `${mark.label}#${mark.amount}`) });
}

function readSystem({ subtype, compactMetadata }: Line, id: Id, facts: FactSink): void {
  if (subtype === 'compact_boundary') {
    facts.add('mark', { id, kind: 'compaction', label: compactMetadata?.trigger, amount: compactMetadata?.preTokens });
  } else {
    facts.add('mark', {
      id,
      kind: subtype === 'turn_duration' ? 'turn-end' : subtype === 'microcompact_boundary' ? 'prune' : 'activity',
    });
  }
}

const lineId = ({ uuid, type = '', message }: Line, { session, time }: FactSink): Id =>
  uuid ?? idOf(session, type, time, message?.id ?? 0);

/** A subagent's message, which is all that is left of it where its own log is missing. */
function readProgress(record: LogRecord, state: State, facts: FactSink): void {
  const { data, parentToolUseID: spawner, sessionId, timestamp, cwd, gitBranch, version } = record;
  const thread = data?.agentId ?? spawner;
  if (!data?.message?.message || thread === undefined) return;
  const line = { ...data.message, sessionId, cwd, gitBranch, version, isSidechain: true };
  facts.session = sessionId ?? state.session;
  facts.thread = thread;
  facts.time = line.timestamp ?? timestamp ?? state.time;
  if (spawner !== undefined && !isListed(state.placed, facts)) {
    state.placed.push([facts.session, thread]);
    facts.add('about', { id: idOf('relayed', thread), spawnedBy: namedToolId(state.tools, spawner, '') });
  }
  if (line.type === 'assistant') readAssistant(line, lineId(line, facts), state, facts, RELAYED);
  else if (line.type === 'user') readUser(line, lineId(line, facts), state, facts);
}

function read(line: LogRecord, state: State, facts: FactSink): string | undefined {
  const { type = '(no type)' } = line;
  if (type === 'progress') return void readProgress(line, state, facts);
  const isConversation = type === 'assistant' || type === 'user' || type === 'attachment' || type === 'system';
  if (isConversation) {
    state.session = line.sessionId ?? state.session;
    state.time = line.timestamp ?? state.time;
  }
  facts.session = line.sessionId ?? state.session;
  facts.time = state.time;
  facts.thread = isConversation ? threadOf(line, state) : '';

  if (isConversation) {
    const id = lineId(line, facts);
    addPlace(line, id, state, facts);
    if (type === 'assistant') readAssistant(line, id, state, facts);
    else if (type === 'user') readUser(line, id, state, facts);
    else if (type === 'attachment') readAttachment(line, id, state, facts);
    else readSystem(line, id, facts);
  } else if (type === 'cost-state') addTotals(line, facts);
  else if (type === 'pr-link') addLink(line, facts);
  else if (type === 'ai-title') addSessionTitle(line.aiTitle, TitleRank.Agent, state, facts);
  else if (type === 'custom-title') addSessionTitle(line.customTitle, TitleRank.User, state, facts);
  else if (type === 'summary') {
    // Versions 1.0 and 2.0 start a file with summaries of other sessions.
    if (state.placed.length > 0) addSessionTitle(line.summary, TitleRank.Summary, state, facts);
  } else return type;
  return undefined;
}

export const sessionLog = lineFormat({ shape, start: (file) => new State(path.basename(file, '.jsonl')), read, quote });
