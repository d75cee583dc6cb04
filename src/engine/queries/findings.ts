import { compareText, descending } from '../../model/collections';
import type { Finding } from '../../model/finding';
import type { SessionKey } from '../../model/session';
import type { History } from '../history';
import type { RollupColumns } from '../rollups';
import { completed, isCompared, projectFindings } from './attribution/findings';
import type { Selected, Selection } from './selection';

export interface FindingView extends Finding {
  readonly sessionKey: SessionKey;
  readonly project: string | null;
}

type Ranked = Pick<Finding, 'id' | 'time' | 'costUsd'>;

/** Enough of a finding to count, group and rank it. A team has too many to make each whole for that. */
export interface Found extends Ranked, Pick<Finding, 'kind' | 'category' | 'subject' | 'model' | 'wasteUsd'> {
  readonly session: Selected;
  sentence(history: History): string;
  whole(history: History): Finding;
}

class StoredFinding implements Found {
  constructor(
    readonly session: Selected,
    private readonly columns: RollupColumns['findings']['items'],
    private readonly row: number,
  ) {}

  get id() {
    return this.session.key + this.columns.id.at(this.row);
  }

  get kind() {
    return this.columns.kind.at(this.row);
  }

  get category() {
    return this.columns.category.at(this.row);
  }

  get subject() {
    return this.columns.subject.at(this.row);
  }

  get time() {
    return this.columns.time.at(this.row);
  }

  get model() {
    return this.columns.model.at(this.row);
  }

  get costUsd() {
    return this.columns.costUsd.at(this.row);
  }

  get wasteUsd() {
    return this.columns.wasteUsd.at(this.row);
  }

  sentence(history: History): string {
    return isCompared(this.kind) ? this.whole(history).message : this.columns.message.at(this.row);
  }

  whole(history: History): Finding {
    return completed(history, this.session, Object.assign(this.columns.at(this.row), { id: this.id }));
  }
}

export const dearestFirst = (a: Ranked, b: Ranked): number =>
  descending(a.costUsd, b.costUsd) || b.time - a.time || compareText(a.id, b.id);

/** Session by session. */
export function findingsIn(
  history: History,
  { sessions, includes }: Pick<Selection, 'sessions' | 'includes'>,
): Found[] {
  const ofProject = projectFindings(history);
  const found: Found[] = [];
  const take = (finding: Found) =>
    (finding.session.whole || includes(finding.time, finding.model)) && found.push(finding);
  for (const session of sessions) {
    const { findings } = session.columns;
    for (let row = findings.start(session.at), end = findings.end(session.at); row < end; row++)
      take(new StoredFinding(session, findings.items, row));
    for (const finding of ofProject(session))
      take({ ...finding, session, sentence: () => finding.message, whole: () => finding });
  }
  return found;
}

/** All that was found in these sessions, whichever part of them is selected. */
export const allFindingsIn = (history: History, sessions: readonly Selected[]): Found[] =>
  findingsIn(history, { sessions, includes: () => true });

export const findingView = (history: History, found: Found): FindingView => ({
  ...found.whole(history),
  sessionKey: found.session.key,
  project: found.session.usage.project,
});

/** Dearest first. */
export const findingViews = (history: History, found: readonly Found[]): FindingView[] =>
  found.map((finding) => findingView(history, finding)).sort(dearestFirst);
