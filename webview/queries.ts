import { useLayoutEffect, useState } from 'preact/hooks';
import type { EngineState, PageQuery } from '../src/editor/panel/protocol';
import type { AnswerOf, RequestOf } from '../src/engine/requests';
import { ask } from './host';
import { signal } from './state';

/** After an answer, a live view rests this many times as long as the answer took, to leave the engine mostly idle. */
const REST = 3;

/** Set anew whenever answers may differ. */
export const engine = signal<EngineState>({ isSample: false, progress: null, remoteNote: null });

export interface Result<Answer> {
  readonly answer?: Answer;
  readonly error?: string;
}

/** Lets a view that the user comes back to show at once, at its old scroll position. */
const latest = new Map<PageQuery, { asked: string; answer: unknown }>();

export const forgetAnswers = (): void => latest.clear();

/** Asks now and after each change, with one question under way at most. Returns the function that stops it. */
function follow<Answer>(question: () => Promise<Answer>, show: (result: Result<Answer>) => void): () => void {
  let isStopped = false;
  let isBusy = false;
  let isStale = false;

  async function refresh(): Promise<void> {
    isStale = true;
    if (isBusy) return;
    isBusy = true;
    while (isStale && !isStopped) {
      isStale = false;
      const start = performance.now();
      const result = await question().then(
        (answer) => ({ answer }),
        (error: Error) => ({ error: error.message }),
      );
      if (!isStopped) show(result);
      await new Promise((resume) => setTimeout(resume, Math.min(REST * (performance.now() - start), 5000)));
    }
    isBusy = false;
  }

  const stopListening = engine.listen(() => void refresh());
  void refresh();
  return () => {
    isStopped = true;
    stopListening();
  };
}

/**
 * A query's answer, kept current. The last answer stays until the next is there, so the view never blanks.
 * With a null request, nothing is asked yet.
 */
export function useQuery<N extends PageQuery>(name: N, request: RequestOf<N> | null): Result<AnswerOf<N>> {
  const asked = JSON.stringify(request);
  const [result, setResult] = useState<Result<AnswerOf<N>>>(() => {
    const known = latest.get(name);
    return known?.asked === asked ? { answer: known.answer as AnswerOf<N> } : {};
  });
  useLayoutEffect(() => {
    if (request === null) return undefined;
    return follow(
      () => ask(name, request),
      (next) => {
        if (next.answer) latest.set(name, { asked, answer: next.answer });
        setResult(next);
      },
    );
  }, [name, asked]);
  return result;
}
