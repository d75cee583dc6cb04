// Events about the session as a whole, and what happens between calls.
import { idOf } from '../../../io/hash';
import type { FactSink } from '../../../model/facts';
import { namedToolId } from '../../shared/ids';
import { addTitle, TitleRank } from '../../shared/titles';
import { FORKED_FROM, MOVED, RESUMED } from '../surfaces';
import type { Event } from './line';

/** `Forked from "name" (id) as "name" (id).` */
const PARENT = /^Forked from\b[^]*?\(([\w-]+)\) as |^Forked from\b[^]*?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/;

function readPlace({ id, data, state }: Event, facts: FactSink): void {
  const { cwd, gitRoot: root, branch, repository, repositoryHost: host } = data.context ?? data;
  if (!cwd) return;
  state.cwd = cwd;
  state.branch = branch;
  facts.add('about', { id, cwd, root, branch, address: host && repository && `${host}/${repository}` });
}

function readModel({ data, thread }: Event): void {
  thread.model = data.newModel ?? data.selectedModel ?? thread.model;
  thread.effort = data.reasoningEffort ?? thread.effort;
}

function readStart(event: Event, facts: FactSink, since: number): void {
  const { id, data, state } = event;
  const isMoved = data.producer === 'vscode-copilot-migration';
  if (isMoved || state.isMoved)
    facts.add('mark', { id: idOf(id, MOVED), kind: 'activity', label: isMoved ? MOVED : RESUMED });
  state.isMoved = isMoved;
  state.version = data.copilotVersion ?? state.version;
  state.process = { since, calls: 0 };
  state.tools = {};
  state.hooks = {};
  readModel(event);
  readPlace(event, facts);
}

export const SESSION_EVENTS = {
  // A fork's first line is dated later than the copies that follow it.
  'session.start': (event, facts) => readStart(event, facts, 0),
  'session.resume': (event, facts) => readStart(event, facts, facts.time),
  'session.context_changed': readPlace,
  'session.model_change': readModel,
  'session.title_changed': ({ data }, facts) => addTitle(facts, data.title, TitleRank.Agent),
  'session.truncation': ({ id }, facts) => facts.add('mark', { id, kind: 'prune' }),
  'session.snapshot_rewind': ({ id }, facts) => facts.add('mark', { id, kind: 'rewind' }),
  abort: ({ id }, facts) => facts.add('mark', { id, kind: 'interrupt' }),

  'session.error'({ id, data }, facts) {
    const isLimit = /quota|rate_limit/.test(data.errorType ?? '') || data.statusCode === 402 || data.statusCode === 429;
    facts.add('mark', { id, kind: 'api-error', label: isLimit ? 'limit' : null });
  },

  'session.info'({ id, data }, facts) {
    const found = data.infoType === 'fork' ? PARENT.exec(data.message?.text() ?? '') : null;
    const parent = found?.[1] ?? found?.[2];
    if (!parent) return;
    facts.link(parent);
    facts.add('mark', { id, kind: 'activity', label: FORKED_FROM + parent });
  },

  'subagent.started'({ id, data, state, thread }, facts) {
    if (facts.thread === '') return;
    thread.model = data.model ?? thread.model;
    const spawnedBy = data.toolCallId === undefined ? null : namedToolId(state.recentTools, data.toolCallId, '');
    facts.add('about', { id, role: data.agentName, spawnedBy });
    addTitle(facts, data.agentDisplayName, TitleRank.Agent);
  },

  'hook.start'({ data, state }, facts) {
    if (data.hookInvocationId !== undefined) state.hooks[data.hookInvocationId] = facts.time;
  },

  'hook.end'({ id, data: { hookInvocationId: hook = id, hookType }, state }, facts) {
    const start = state.hooks[hook];
    delete state.hooks[hook];
    facts.add('mark', { id, kind: 'hook', label: hookType, amount: start === undefined ? null : facts.time - start });
  },
} satisfies Record<string, (event: Event, facts: FactSink) => void>;
