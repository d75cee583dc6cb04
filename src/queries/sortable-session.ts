import type { SortedSession } from './sorting';
import type { History } from './history';
import type { Selected } from './selection';
import { selectedWasteOf } from './sessions';
import { assessmentOf } from './quality/quality';

/**
 * A session that may get a place on a page. Only the column that the page is sorted by is ever read, as making a whole
 * view of each of a team's sessions would take seconds.
 */
export class SortableSession implements SortedSession {
  constructor(
    private readonly history: History,
    readonly session: Selected,
    private readonly costOf: (session: Selected) => number | null,
  ) {}

  get title() {
    return this.session.columns.row.title.at(this.session.at);
  }

  get branch() {
    return this.session.columns.row.branch.at(this.session.at);
  }

  get models() {
    return this.session.columns.row.models.at(this.session.at);
  }

  get metrics() {
    return this.session.columns.row.metrics.at(this.session.at);
  }

  get wasteUsd() {
    return this.session.columns.row.wasteUsd.at(this.session.at);
  }

  get selectedWasteUsd() {
    return selectedWasteOf(this.session);
  }

  get agentName() {
    return this.history.agentName(this.session.origin.agent);
  }

  get project() {
    return this.session.origin.project;
  }

  get projectLabel() {
    return this.history.projects.labelOf(this.project);
  }

  get selectedCostUsd() {
    return this.costOf(this.session);
  }

  get outcome() {
    return assessmentOf(this.history, this.session).outcome;
  }

  get score() {
    return assessmentOf(this.history, this.session).score;
  }

  get oneShotRate() {
    return assessmentOf(this.history, this.session).oneShotRate;
  }
}
