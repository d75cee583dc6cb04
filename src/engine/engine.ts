import { Ingester, type RefreshOptions } from '../ingest/ingester';
import type { EngineOptions } from '../ingest/options';
import { History, type TotalsHistory } from '../queries/history';
import { rethrowWithOutcome } from '../store/rethrow';
import { depthOf, REQUESTS, type AnswerOf, type Ask, type QueryName } from './requests';

const LEFTOVERS_STAY =
  'It has left history, but not yet the prompt analysis or the list of fixes. That is tried again at the next refresh.';

/** Joins the queries to a history that is kept up to date. */
export class Engine {
  readonly ingester: Ingester;
  /** Details can be missing outside `ingester.withRollups`. So only `ask` uses this, and `history` offers just totals. */
  private readonly withDetails: History;

  constructor(options: EngineOptions, now: () => number = Date.now) {
    this.withDetails = new History(options, now);
    // A failure is tried again at the next refresh, and `forget` itself has told of it.
    this.ingester = new Ingester(this.withDetails, () => this.eraseLeftovers().catch(() => {}));
  }

  get history(): TotalsHistory {
    return this.withDetails;
  }

  readonly ask: Ask = <N extends QueryName>(name: N, request: unknown) =>
    this.ingester.withRollups(depthOf(name), async () => {
      const query = REQUESTS[name] as (history: History, request: unknown) => unknown;
      const hadLeftovers = this.history.store.hasLeftovers;
      const answer = (await query(this.withDetails, request)) as AnswerOf<N>;
      if (!hadLeftovers) await this.eraseLeftovers().catch(rethrowWithOutcome(LEFTOVERS_STAY));
      return answer;
    });

  open(): Promise<void> {
    return this.ingester.open();
  }

  refresh(options?: RefreshOptions): Promise<void> {
    return this.ingester.refresh(options);
  }

  dispose(): void {
    this.ingester.dispose();
  }

  /** The files beside history lose what was forgotten only once that is saved, since they can't be rolled back. */
  private async eraseLeftovers(): Promise<void> {
    const { store } = this.history;
    if (!store.hasLeftovers || store.saveProblem !== null) return;
    await this.ingester.completeRollups('details');
    await (await import('../actions/leftovers')).eraseLeftovers(this.withDetails);
    store.noteLeftoversErased();
    await store.save();
  }
}
