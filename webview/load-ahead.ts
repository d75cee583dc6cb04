import { SPANS } from './filter-bar';
import { ask } from './host';
import { place } from './navigation';

/** Long enough for the first view's own questions. */
const START_MS = 500;

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));

/** Uses the time in which a user reads the first view. If a step fails, so will the query that needs it, and say why. */
export async function loadAhead(): Promise<void> {
  await pause(START_MS);
  const { since, until } = place.value.filter;
  const spans = [{ since, until }, ...SPANS.map(({ value }) => value)];
  for (let step: number | null = 0; step !== null;)
    step = await ask('loadAhead', { step, spans }).then(
      ({ next }): number | null => next,
      () => null,
    );
}
