import { attributionOf } from '../../src/analysis/attribution';
import { ledgersOf } from '../../src/analysis/attribution/ledger';
import { placedFindingsOf } from '../../src/analysis/findings';
import { priceSession } from '../../src/pricing';
import { AssembledThread } from '../../src/sessions/thread';
import { intentOf } from '../../src/readers/shared/intents';

export const MINUTE = 60_000;

/** Per million tokens: $4 as input, $5 written to the cache, $0.40 read from it and $20 as output. */
const RATES = { input: 4e-6, cacheWrite: 5e-6, cacheWrite1h: 8e-6, cacheRead: 0.4e-6, output: 20e-6, webSearch: 0.01 };
const DOUBLED = Object.fromEntries(Object.entries(RATES).map(([name, rate]) => [name, 2 * rate]));
const STEPS = [{ above: 0, rates: RATES }];
const TARIFFS = {
  model: { steps: STEPS, window: 200_000 },
  other: { steps: STEPS, window: 200_000 },
  tiered: { steps: [...STEPS, { above: 200_000, rates: DOUBLED }], window: 1_000_000 },
};

const BLANKS = {
  call: {
    ...{ model: 'model', purpose: null, partial: false, loggedUsd: null, billed: false, window: null },
    ...{ input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0, reasoning: null, webSearches: null },
    ...{ tier: null, effort: null, version: null, branch: null },
  },
  prompt: { origin: 'typed', hash: 1, mentions: [], command: null, refersBack: false },
  content: { hash: null, part: null, label: null, call: null, toolCall: null },
  toolCall: { wrapper: null },
  toolResult: { status: 'ok', exitCode: null, abridged: false, running: false, spawned: null },
  mark: { label: null, amount: null, target: null },
  about: { role: null, title: null, titleRank: null, spawnedBy: null },
};

let ids = 0;

/**
 * Builds one thread of no particular agent from facts. Sizes are in tokens. Unless told otherwise, each call reads what
 * the one before it held from the cache, and writes what has been added since.
 */
export class Conversation {
  facts = [];
  time = Date.parse('2026-11-03T10:00:00Z');
  held = 0;

  constructor({ baseline = 10_000, id = '' } = {}) {
    Object.assign(this, { baseline, added: baseline, id });
  }

  add(type, fields) {
    const place = { id: ++ids, time: (this.time += 100), source: 'log', position: this.facts.length };
    this.last = { type, ...place, thread: this.id, inherited: false, ...BLANKS[type], ...fields };
    this.facts.push(this.last);
    return this;
  }

  sized(type, tokens, fields) {
    this.added += tokens;
    return this.add(type, { bytes: tokens * 4, ...fields });
  }

  prompt(tokens = 0, fields) {
    return this.sized('prompt', tokens, fields);
  }

  instructions(tokens, fields) {
    return this.sized('content', tokens, { kind: 'instructions', ...fields });
  }

  mark(kind, fields) {
    return this.add('mark', { kind, ...fields });
  }

  wait(ms) {
    this.time += ms;
    return this;
  }

  /** `lost` tokens are written again in place of being read. */
  call({ lost = 0, reply = 0, ...usage } = {}) {
    this.add('call', { cacheRead: this.held - lost, cacheWrite: this.added + lost, output: reply, ...usage });
    const { id, input, cacheRead, cacheWrite } = this.last;
    Object.assign(this, { callId: id, held: input + cacheRead + cacheWrite, added: 0 });
    return reply > 0 ? this.sized('content', reply, { kind: 'assistant', call: id }) : this;
  }

  calls(count) {
    for (let i = 0; i < count; i++) this.call();
    return this;
  }

  /** One more tool call of the latest call, with its result. */
  also(name, { input = 0, tokens = 0, args = ++ids, verb = null, takesMs = 0, result, ...intent } = {}) {
    this.sized('toolCall', input, { ...intentOf(intent), name, verb, args, call: this.callId });
    this.toolCallId = this.last.id;
    return this.wait(takesMs).sized('toolResult', tokens, { id: this.last.id, hash: tokens ? ++ids : null, ...result });
  }

  tool(name, { usage, ...options } = {}) {
    return this.call({ output: options.input ?? 0, ...usage }).also(name, options);
  }

  read(path, tokens, { hash = tokens, ...options } = {}) {
    return this.tool('read', { role: 'read', action: 'look', reads: [path], tokens, result: { hash }, ...options });
  }

  edit(path, { status = 'ok', ...options } = {}) {
    return this.tool('edit', { role: 'edit', action: 'edit', writes: [path], result: { status }, ...options });
  }

  shell(verb, tokens, options) {
    return this.tool('shell', { role: 'shell', verb, tokens, ...options });
  }

  compact(summary = 1000) {
    Object.assign(this, { held: this.baseline, added: 0 });
    return this.mark('compaction').sized('content', summary, { kind: 'summary' });
  }

  /** The priced session whose main thread this is. */
  session({ subagents = [], capabilities, ...fields } = {}) {
    const session = {
      ...{
        key: 'agent:id',
        id: 'id',
        project: '/shop',
        cwd: '/shop',
        parent: null,
        side: [],
        bills: [],
        remote: null,
        mismatch: null,
      },
      agent: {
        ...{ id: 'agent', name: 'Agent', instructionsFile: 'AGENTS.md', compactCommand: '/compact' },
        ...{ questionTools: ['ask'], toolLoader: 'load' },
        capabilities: { toolsTiedToCalls: true, filesRead: true, ...capabilities },
      },
      threads: [this, ...subagents].map(({ id, facts }) => new AssembledThread(id, facts)),
      ...fields,
    };
    priceSession(session, { catalog: { tariffFor: ({ model }) => TARIFFS[model] ?? null } });
    return session;
  }

  /** Dollars by source, to the millionth of a cent. */
  receipt(by = 'tool', options) {
    const rows = attributionOf(this.session(options))[by];
    return Object.fromEntries(rows.map(({ source, costUsd }) => [source, rounded(costUsd)]));
  }

  findings(kind, options) {
    return findingsOf(this.session(options))
      .filter((finding) => kind === undefined || finding.kind === kind)
      .map((finding) => ({ ...finding, costUsd: rounded(finding.costUsd), wasteUsd: rounded(finding.wasteUsd) }));
  }
}

const rounded = (usd) => usd && Number(usd.toFixed(8));

/** A conversation whose first prompt has been given. */
export const talk = (baseline) => new Conversation({ baseline }).prompt();

/** A session's findings, whole: all its calls count as one bucket. */
export const findingsOf = (session) =>
  placedFindingsOf(session, ledgersOf(session), () => 0).map(({ finding }) => finding);
