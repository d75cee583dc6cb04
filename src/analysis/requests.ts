// A request is one turn of one thread, with the calls that answered it.
import type { Hash, PromptFact } from '../model/facts';
import { memoized } from '../model/memo';
import { modelOf, type Call, type LogPosition, type Session, type Thread } from '../model/session';
import { BUCKET_MS, type Bucket } from '../model/totals';
import { setupsIn, UNNAMED, type Setup } from './openings';
import { activitiesOf, type Activity } from './quality/activity';
import { workOf, type Work } from './quality/work';
import { addSpend, bucketAmong } from './usage';

/** A typed prompt with fewer words, such as "go on", is a reply, and says nothing of the work. */
const FEWEST_WORDS = 3;

export type PromptRole = 'typed' | 'reply' | 'given';

export interface Prompt extends LogPosition {
  readonly role: PromptRole;
  readonly hash: Hash;
  readonly bytes: number;
}

/** A request as it is stored. Of text, it holds an opening only. */
export interface RequestRow {
  readonly setup: Setup;
  /** Only where its setup says nothing of the work. */
  readonly activity: Activity | null;
  readonly prompt: Prompt | null;
  readonly buckets: readonly Bucket[];
}

/** Each request's calls, in the order of `requestsOf`. */
export function turnsOf(
  session: Session,
): { setup: Setup; thread: Thread; prompt: PromptFact | null; calls: Call[] }[] {
  const turns: ReturnType<typeof turnsOf> = [];
  setupsIn(session).forEach((setupOf, i) => {
    const thread = session.threads[i]!;
    // A thread's calls are in the order of their turns.
    for (let from = 0, to = 0; from < thread.calls.length; from = to) {
      const { turn } = thread.calls[from]!;
      while (to < thread.calls.length && thread.calls[to]!.turn === turn) to++;
      const prompt = thread.turns[turn]?.prompt ?? null;
      turns.push({ setup: setupOf(prompt, turn), thread, prompt, calls: thread.calls.slice(from, to) });
    }
  });
  return turns;
}

function bucketsOfCalls(calls: readonly Call[], session: Session): Bucket[] {
  const buckets: Bucket[] = [];
  calls.forEach((call) => {
    const time = Math.floor(call.fact.time / BUCKET_MS) * BUCKET_MS;
    addSpend(
      bucketAmong(buckets, time, modelOf(call), call.fact.branch ?? session.branch, call.segment),
      call,
      session,
    );
  });
  return buckets;
}

const roleOf = ({ origin, command, words }: PromptFact): PromptRole =>
  origin !== 'typed' || command !== null ? 'given' : words < FEWEST_WORDS ? 'reply' : 'typed';

function promptOf(fact: PromptFact): Prompt {
  const { hash, bytes, source, position } = fact;
  return { role: roleOf(fact), hash, bytes, source, position };
}

/** `work` is the session's, in which a turn includes what its subagents did. */
export function requestsOf(session: Session, work: readonly Work[]): RequestRow[] {
  const activitiesIn = memoized((thread: Thread) =>
    activitiesOf(thread === session.threads[0] ? work : workOf({ ...session, threads: [thread] }), session),
  );
  return turnsOf(session).map(({ setup, thread, prompt, calls }) => {
    const isUnnamed = setup.kind === 'interactive' || setup.opening === UNNAMED.subagent;
    return {
      setup,
      activity: isUnnamed ? (activitiesIn(thread)[calls[0]!.turn] ?? null) : null,
      prompt: prompt && promptOf(prompt),
      buckets: bucketsOfCalls(calls, session),
    };
  });
}
