import { keysOf } from '../../store/fact-packs';
import type { History } from '../history';
import { sessions } from './sessions';

const REQUEST_STEPS = 6;

/** Only for a user who has been to the prompts before, as their requests take much memory. */
async function loadRequests(history: History, step: number): Promise<void> {
  const { databaseStamp } = await import('./prompts/database');
  if (databaseStamp(history) === undefined) return;
  const [{ retainedSessions }, { requestsIn }] = await Promise.all([
    import('./prompts/analysis'),
    import('./prompts/requests'),
  ]);
  const sessions = retainedSessions(history);
  const size = Math.ceil(sessions.length / REQUEST_STEPS);
  requestsIn(history, sessions.slice(step * size, (step + 1) * size));
}

/** With a team's history, these are the waits that can be felt: the index of facts, the readers, and the requests. */
const STEPS: ((history: History) => unknown)[] = [
  ({ store }) => store.chunks(),
  ({ store }) => store.chunks().forEach((chunks) => chunks.forEach(keysOf)),
  async (history) => {
    const { breakdownOf } = await import('../../analysis/breakdown');
    const [latest] = sessions(history, { order: 'active', limit: 1 }).sessions;
    if (latest) breakdownOf(await history.session(latest.key));
  },
  ...Array.from({ length: REQUEST_STEPS }, (_, step) => (history: History) => loadRequests(history, step)),
];

/** Loads what a session's page, a span that cuts through sessions, or the prompts will need. Other queries come between its steps. */
export async function loadAhead(history: History, { step }: { step: number }): Promise<{ next: number | null }> {
  await STEPS[step]?.(history);
  return { next: step + 1 < STEPS.length ? step + 1 : null };
}
