// Tells what each of a session's calls worked towards. Which pull request that is can depend on other sessions, and so
// is settled by queries/pull-requests.
import { idOf } from '../io/hash';
import { distinct, entryOf, groupBy } from '../model/collections';
import { isTrunk, NO_SEGMENT, pullRequestKey, type NamedPullRequest, type Segment } from '../model/pull-requests';
import { isCommit, isGitMark, type Call, type Mark, type Session, type Spend, type Thread } from '../model/session';

/** A commit, a push or a pull request. */
interface GitEvent {
  readonly mark: Mark;
  /** How many of the thread's calls led up to it. */
  readonly afterCalls: number;
  /** As the event names it or, failing that, as the events and calls before it do. */
  readonly branch: string | null;
}

/** Calls of one turn, up to the event that ends them or to the turn's end. */
interface Run {
  readonly calls: readonly Call[];
  readonly event: GitEvent | undefined;
  readonly turnStart: number;
}

interface PlacedRun extends Run {
  readonly segment: Segment;
}

const topicOf = (branch: string | null | undefined) => (branch && !isTrunk(branch) ? branch : null);

class Segmenter {
  readonly segments = new Map<number, Segment>();
  readonly pullRequests: NamedPullRequest[];
  private readonly events: Map<Thread, GitEvent[]>;
  private readonly lastCommitAt: number;

  constructor(private readonly session: Pick<Session, 'key' | 'branch' | 'threads'>) {
    this.events = new Map(session.threads.map((thread) => [thread, this.eventsOf(thread)]));
    const events = [...this.events.values()].flat().sort((a, b) => a.mark.fact.time - b.mark.fact.time);
    this.pullRequests = pullRequestsIn(events);
    const committed = events.filter(({ mark }) => isCommit(mark.fact)).map(({ mark }) => mark.fact.time);
    // A commit can succeed and print nothing, and history whose logs are gone can be from before commits were kept.
    for (const { toolCalls } of session.threads)
      for (const { fact, result } of toolCalls) if (fact.commits && result?.status === 'ok') committed.push(fact.time);
    this.lastCommitAt = committed.reduce((a, b) => Math.max(a, b), -Infinity);
  }

  private checkedOut(call: Spend | undefined): string | null {
    return call?.fact.branch ?? this.session.branch;
  }

  private eventsOf(thread: Thread): GitEvent[] {
    const marks = thread.marks.filter(({ fact }) => isGitMark(fact));
    let last: { branch: string; checkedOut: string | null; turn: number } | undefined;
    return marks.map((mark) => {
      // Some agents log a call's usage only after the result of its command.
      const afterCalls = Math.max(mark.afterCalls, (mark.call ?? -1) + 1);
      const checkedOut = this.checkedOut(thread.calls[afterCalls - 1]);
      // A command can work in another worktree than the one whose branch the agent logs.
      const goesOn = last?.checkedOut === checkedOut && (last.turn === mark.turn || !topicOf(checkedOut));
      const branch = mark.fact.branch ?? (goesOn ? last!.branch : checkedOut);
      if (mark.fact.branch !== null) last = { branch: mark.fact.branch, checkedOut, turn: mark.turn };
      return { mark, afterCalls, branch };
    });
  }

  private runsOf(thread: Thread): Run[] {
    const { calls, turns } = thread;
    const ends = groupBy(this.events.get(thread)!, ({ afterCalls }) => afterCalls);
    const runs: Run[] = [];
    for (let from = 0, to = 1; to <= calls.length; to++) {
      const { turn } = calls[from]!;
      const event = ends.get(to)?.[0];
      if (!event && calls[to]?.turn === turn) continue;
      runs.push({ calls: calls.slice(from, to), event, turnStart: turns[turn]?.startedAt ?? 0 });
      from = to;
    }
    return runs;
  }

  /** The branch other than the trunk on which most of these calls were made. */
  private workedOn(calls: readonly Call[]): string | null {
    const byBranch = [...groupBy(calls, (call) => topicOf(this.checkedOut(call)))].filter(([branch]) => branch);
    return byBranch.sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? null;
  }

  private segmentOf({ calls, event, turnStart }: Run, branches: readonly (string | null | undefined)[]): Segment {
    const time = event?.mark.fact.time ?? calls[0]!.fact.time;
    const next = this.pullRequests.find((named) => named.time >= time)?.key ?? null;
    const aim = {
      branches: distinct(branches.flatMap((branch) => topicOf(branch) ?? [])),
      next,
      leadsToCommit: this.lastCommitAt >= turnStart,
    };
    const id = idOf(this.session.key, JSON.stringify(aim));
    return entryOf(this.segments, id, () => ({ id, time, ...aim }));
  }

  /** `parentAt` gives, for a subagent, the run of the main thread that it worked for. */
  place(thread: Thread, parentAt?: (time: number) => PlacedRun | undefined): PlacedRun[] {
    const events = this.events.get(thread)!;
    const placed: PlacedRun[] = [];
    for (const run of this.runsOf(thread)) {
      const { calls, event } = run;
      const [first, last] = [calls[0]!, calls.at(-1)!];
      const workedOn = this.workedOn(calls);
      const parent = parentAt?.(first.fact.time);
      const previous = placed.at(-1);
      // The rest of a turn after a commit goes with the commit, and a subagent with its parent, unless they move on.
      const leader = previous?.calls[0]!.turn === first.turn ? previous : parent;
      const follows = !event && leader && (!workedOn || workedOn === this.checkedOut(leader.calls.at(-1)));
      // Where an agent logs no branch, the nearest event is all that tells of one.
      const nearest = () => events.find(({ mark }) => mark.turn >= first.turn) ?? events.at(-1);
      const branch = topicOf(event?.branch) ?? (this.checkedOut(last) === null ? nearest()?.branch : workedOn);
      // An event can be in a scratch repository, in which case the thread stays on its own branch.
      const staysOn = event && thread.calls[event.afterCalls]?.fact.branch;
      const fallbacks = [staysOn, ...(parent?.segment.branches ?? [])];
      const segment = follows ? leader.segment : this.segmentOf(run, [branch, ...fallbacks]);
      for (const call of calls) call.segment = segment.id;
      placed.push({ segment, ...run });
    }
    return placed;
  }
}

/** Each as the event that opened it tells, else as its first link does, in order of time. */
function pullRequestsIn(events: readonly GitEvent[]): NamedPullRequest[] {
  const named = events.flatMap(({ mark: { fact }, branch }): NamedPullRequest[] => {
    const { kind, label, amount, url, time } = fact;
    if (label === null || amount === null) return [];
    const key = pullRequestKey({ repository: label, number: amount });
    return [{ key, url, time, branch: topicOf(branch), isOpened: kind === 'pr-opened' }];
  });
  const mentions = [...groupBy(named, ({ key }) => key.toLowerCase()).values()];
  return mentions.map((own) => own.find(({ isOpened }) => isOpened) ?? own[0]!).sort((a, b) => a.time - b.time);
}

/** Sets the `segment` of each call, and of all side spend. */
export function divideIntoSegments(
  session: Pick<Session, 'key' | 'branch' | 'threads' | 'side'>,
): Pick<Session, 'segments' | 'pullRequests'> {
  const segmenter = new Segmenter(session);
  const [main, ...subagents] = session.threads;
  const runs = segmenter.place(main);
  const runAt = (time: number) => runs.findLast(({ calls }) => calls[0]!.fact.time <= time) ?? runs[0];
  for (const thread of subagents) segmenter.place(thread, runAt);
  for (const spend of session.side) spend.segment = runAt(spend.fact.time)?.segment.id ?? NO_SEGMENT;
  return { segments: [...segmenter.segments.values()], pullRequests: segmenter.pullRequests };
}
