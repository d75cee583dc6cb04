// After a change was applied: whether new sessions follow it, and what it has saved so far.
import { groupBy } from '../../model/collections';
import type { AgentUse, Lever, LeverValue } from './lever';
import { costOf, difference, NO_SAVING, ordered, Replay } from './replay';

/** `use` has only the sessions that began after the change. */
export function checkOf(lever: Lever, value: LeverValue, previous: LeverValue, use: AgentUse) {
  const sessions = [...groupBy(use.threads, ({ session }) => session).values()].map((threads) => {
    const signs = threads.map((thread) => lever.follows?.(value, thread, use));
    return { threads, follows: signs.includes(false) ? false : signs.includes(true) || null };
  });
  const following = sessions.filter(({ follows }) => follows === true);
  const rewrite = lever.reverse?.(value, previous, use);
  const replay = new Replay(following.flatMap(({ threads }) => threads));
  return {
    /** Some of them show nothing either way, such as one too short to reach a cap. */
    sessions: sessions.length,
    following: following.length,
    ignoring: sessions.filter(({ follows }) => follows === false).length,
    costUsd: costOf(use.threads),
    // What taking it back would lose is what it saved. Null where the logs can't tell that.
    saving: rewrite ? ordered(difference(NO_SAVING, replay.savingOf([{ lever, rewrite }]))) : null,
  };
}
