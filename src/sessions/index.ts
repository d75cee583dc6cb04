import type { AgentProfile } from '../model/capabilities';
import { compareText, distinct, entryOf, joined } from '../model/collections';
import type { AboutFact, Fact, LimitFact } from '../model/facts';
import { mergeFacts, timeSpanOf } from '../model/merge-facts';
import { resolvePath } from '../model/paths';
import { sessionKey, unpriced, type Session, type Spend, type Thread } from '../model/session';
import type { Parser, SessionFacts } from '../readers/reader';
import { mismatchOf, surplusIn } from '../readers/shared/mismatch';
import { ActiveTime } from './activity';
import { settleCopies, type Branching } from './copies';
import { addParentTotals, cutForgotten, markForgottenCopies, type ForgottenSessions } from './forgotten';
import { reconcileTotals } from './running-totals';
import { divideIntoSegments } from './segments';
import { AssembledThread, titleIn } from './thread';

/** One pass that sorts a session's facts by what each is needed for. */
function sortOut(facts: readonly Fact[]) {
  let ofThread: Fact[] = [];
  let lastThread = '';
  const byThread = new Map([[lastThread, ofThread]]);
  const abouts: AboutFact[] = [];
  const limits: LimitFact[] = [];
  const sums: Spend[] = [];
  const activity = new ActiveTime();
  let hasTotals = false;
  let isFork = false;
  const surpluses: number[] = [];
  for (let i = 0; i < facts.length; i++) {
    const fact = facts[i]!;
    const { type, thread, inherited } = fact;
    const surplus = type === 'mark' ? surplusIn(fact) : null;
    if (surplus !== null) {
      if (!inherited) surpluses.push(surplus);
      continue;
    }
    if (type === 'about') abouts.push(fact);
    else if (type === 'total') hasTotals = true;
    else if (inherited) isFork ||= thread === '';
    // A link to a pull request has only the time of the line before it.
    else if (type !== 'mark' || fact.kind !== 'pr-linked') activity.add(fact.time);
    if (type === 'limit') limits.push(fact);
    else if (type !== 'call' || fact.purpose !== 'sum') {
      if (thread !== lastThread) ofThread = entryOf(byThread, thread, () => []);
      lastThread = thread;
      ofThread.push(fact);
    } else if (!inherited) sums.push(unpriced(fact));
  }
  // A title has only the time of the line before it, and a fork's first line can be a copy.
  for (const { cwd, time } of abouts) if (cwd !== null && (!isFork || activity.isEmpty)) activity.add(time);
  return { byThread, abouts, limits, sums, hasTotals, surpluses, activity };
}

/** Ties each subagent to the tool call that started it: the one that names it, else one that was waiting for it. */
function withSpawners(main: Thread, subagents: AssembledThread[]): Thread[] {
  if (subagents.length === 0) return subagents;
  const startOf = (thread: Thread) => thread.turns[0]?.startedAt ?? 0;
  const spawners = joined([main, ...subagents], ({ toolCalls }) =>
    toolCalls.filter(({ fact }) => fact.role === 'subagent'),
  );
  const byId = new Map(spawners.map((spawner) => [spawner.fact.id, spawner]));
  const byThread = new Map(spawners.map((spawner) => [spawner.result?.spawned, spawner]));
  for (const thread of subagents) thread.spawnedBy ??= byThread.get(thread.id)?.fact.id ?? null;
  const taken = new Set(subagents.map(({ spawnedBy }) => spawnedBy));
  const free = new Set(spawners.filter(({ fact, result }) => !taken.has(fact.id) && !result?.spawned));

  for (const thread of subagents.sort((a, b) => startOf(a) - startOf(b) || compareText(a.id, b.id))) {
    for (const spawner of thread.spawnedBy === null ? free : []) {
      if (spawner.fact.time > startOf(thread) || (spawner.result?.time ?? Infinity) < startOf(thread)) continue;
      thread.spawnedBy = spawner.fact.id;
      free.delete(spawner);
      break;
    }
    thread.role ??= byId.get(thread.spawnedBy ?? -1)?.fact.subject ?? null;
  }
  return subagents;
}

function sessionOf(
  agent: AgentProfile,
  { id, home, facts }: SessionFacts,
  branching: Branching | undefined,
): Session | null {
  const { byThread, abouts, limits, sums, hasTotals, surpluses, activity } = sortOut(facts);
  const { startedAt, endedAt, activeMs } = activity.span();
  const [main, ...others] = [...byThread].map(([thread, itsFacts]) => new AssembledThread(thread, itsFacts));
  const threads: Session['threads'] = [
    main!,
    ...withSpawners(
      main!,
      others.filter(({ turns }) => turns.length > 0),
    ),
  ];
  const spend = [...joined(threads, ({ calls }) => calls), ...sums];
  const { side, bills, shortfall } = hasTotals
    ? reconcileTotals(facts, spend, branching)
    : { side: [], bills: [], shortfall: 0 };
  const hasWork =
    threads.some(({ calls, toolCalls }) => calls.length + toolCalls.length > 0) || sums.length + side.length > 0;
  if (!hasWork && !main!.turns.some(({ prompt }) => prompt?.origin !== 'task')) return null;

  abouts.sort((a, b) => Number(a.thread !== '') - Number(b.thread !== ''));
  const place = abouts.find(({ cwd }) => cwd);
  const withRemote = abouts.find(({ cwd, remote }) => remote !== null && cwd === place?.cwd);
  const ownAbouts = abouts.filter(({ thread }) => thread === '');
  const logs = [
    main!.latestLog(),
    ...threads.map(({ calls }) => calls[0]?.fact.source),
    ...abouts.map(({ source }) => source),
  ];
  const key = sessionKey(agent.id, id);
  const branch = abouts.find((about) => about.branch !== null)?.branch ?? null;
  const allSide = [...sums, ...side];
  const { segments, pullRequests } = divideIntoSegments({ key, branch, threads, side: allSide });
  return {
    key,
    id,
    agent,
    home,
    // Resolved again, since an earlier version may have stored the path in another spelling.
    project: place ? resolvePath(place.root || place.cwd!) : null,
    address: withRemote?.address ?? null,
    remote: withRemote?.remote ?? null,
    cwd: place?.cwd ?? null,
    branch,
    title: titleIn(ownAbouts) ?? others.find(({ title }) => title !== null)?.title ?? null,
    parent: ownAbouts.find(({ parent }) => parent !== null)?.parent ?? branching?.parent.id ?? null,
    scripted: (ownAbouts.length > 0 ? ownAbouts : abouts).some(({ scripted }) => scripted),
    threads,
    side: allSide,
    bills,
    segments,
    pullRequests,
    mismatch: mismatchOf([...surpluses, -shortfall], spend, side),
    limits,
    startedAt,
    endedAt,
    activeMs,
    sources: distinct(logs.filter((log) => log !== undefined)),
    facts,
  };
}

/** A session's own logs say all about the time that they span. An import adds only what came before or after. */
function withImport(own: SessionFacts, imported: SessionFacts): SessionFacts {
  const { first, last } = timeSpanOf(own.facts);
  const work = imported.facts.filter(({ type, thread, time }) => time > 0 && (type !== 'about' || thread !== ''));
  const [before, after] = [work.filter(({ time }) => time < first), work.filter(({ time }) => time > last)];
  return { ...own, facts: mergeFacts([before, own.facts, after]) };
}

/** Adds sessions from exports, which their reader has refined already, to those from logs. */
function withImported(family: SessionFacts[], imports: readonly SessionFacts[]): SessionFacts[] {
  if (imports.length === 0) return family;
  const byId = new Map(family.map((session) => [session.id, session]));
  for (const imported of imports) {
    const own = byId.get(imported.id);
    byId.set(imported.id, own ? withImport(own, imported) : imported);
  }
  return [...byId.values()];
}

/** From the facts of sessions that may repeat one another to sessions in which each call counts once. */
export function assemble(
  agent: AgentProfile,
  parser: Pick<Parser, 'refine'>,
  family: SessionFacts[],
  imports: readonly SessionFacts[] = [],
  forgotten: ForgottenSessions | null = null,
): Session[] {
  const refined = withImported(parser.refine?.(family, forgotten?.facts) ?? family, imports);
  if (forgotten) {
    cutForgotten(refined, forgotten);
    markForgottenCopies(refined, forgotten);
  }
  const { sessions, branchings } = settleCopies(refined);
  if (forgotten) {
    cutForgotten(sessions, forgotten);
    for (const session of sessions) if (!branchings.has(session)) addParentTotals(session, forgotten);
  }
  return sessions.flatMap((session) => sessionOf(agent, session, branchings.get(session)) ?? []);
}
