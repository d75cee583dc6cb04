import { keysOf } from '../../store/fact-packs';
import type { History } from '../history';
import { sessions } from './sessions';

/** What it takes to work a session out from its facts. With a team's history, each step is a wait that can be felt. */
const STEPS: ((history: History) => unknown)[] = [
  ({ store }) => store.chunks(),
  ({ store }) => store.chunks().forEach((chunks) => chunks.forEach(keysOf)),
  async (history) => {
    const { breakdownOf } = await import('../../analysis/breakdown');
    const [latest] = sessions(history, { order: 'active', limit: 1 }).sessions;
    if (latest) breakdownOf(await history.session(latest.key));
  },
];

/** Loads what a session's page, or a span that cuts through sessions, will need. Other queries come between its steps. */
export async function loadAhead(history: History, { step }: { step: number }): Promise<{ next: number | null }> {
  await STEPS[step]?.(history);
  return { next: step + 1 < STEPS.length ? step + 1 : null };
}
