import type { Finding } from '../analysis/detectors';
import { type FindingPart, wasteOf } from '../analysis/findings';
import { idOf } from '../io/hash';
import { compareText, descending, distinct, groupBy } from '../model/collections';
import { type Gaps, isExact, derivedCost, type Cost } from '../model/cost';
import type { Folded } from '../model/finding';
import { oncePer } from '../model/memo';
import type { SessionKey } from '../model/session';
import { sumOf } from '../model/tokens';
import { bucketTest, type BucketColumns, type Rollups } from '../rollups';
import { readSettings } from '../settings';
import type { History } from './history';
import { completed, isCompared, isMoot, mayBeMoot, projectFindings } from './project-findings';
import { Rows, costIn } from './rows';
import type { Selected, Selection } from './selection';

/** Its dollars are those of the selected calls. */
export interface FindingView extends Finding, Readonly<Gaps> {
  readonly sessionKey: SessionKey;
  readonly project: string | null;
  readonly projectLabel: string;
  /** The clone that its session ran in. */
  readonly checkout: string | null;
  /** Whether it is shown by default, which is when it is not `folded`. */
  readonly shown: boolean;
}

export type InProject = Pick<FindingView, 'project' | 'projectLabel'>;

type Ranked = Pick<Finding, 'id' | 'time' | 'costUsd'>;

/** Enough of a finding to count, group and rank it. A team has too many to make each whole for that. */
export interface Found
  extends Ranked, Pick<Finding, 'kind' | 'category' | 'subject' | 'cause' | 'folded' | 'model' | 'wasteUsd'> {
  readonly session: Selected;
  /** The selected ones. The dollars above are their sums. */
  parts(): readonly FindingPart[];
  sentence(history: History): string;
  /** As it is stored, with the dollars of all its parts. */
  stored(): Finding;
  /** The same, with what other sessions add to it. */
  whole(history: History): Finding;
}

/** `selected` is null in a session that is selected whole. */
function storedFinding(session: Selected, row: number, selected: readonly FindingPart[] | null): Found {
  const { items } = session.columns.findings;
  const id = session.key + items.id.at(row);
  const kind = items.kind.at(row);
  const stored = () => Object.assign(items.at(row), { id });
  const whole = (history: History) => completed(history, session, stored());
  return {
    session,
    id,
    kind,
    category: items.category.at(row),
    subject: items.subject.at(row),
    cause: items.cause.at(row),
    folded: items.folded.at(row),
    time: items.time.at(row),
    model: items.model.at(row),
    costUsd: selected ? sumOf(selected, ({ costUsd }) => costUsd) : items.costUsd.at(row),
    wasteUsd: selected ? sumOf(selected, ({ wasteUsd }) => wasteUsd) : items.wasteUsd.at(row),
    parts: () => selected ?? session.columns.findingParts.items.at(row),
    sentence: (history) => (isCompared(kind) ? whole(history).message : items.message.at(row)),
    stored,
    whole,
  };
}

export const mostExpensiveFirst = (a: Ranked, b: Ranked): number =>
  descending(a.costUsd, b.costUsd) || b.time - a.time || compareText(a.id, b.id);

function findingsWithin(session: Selected): readonly Found[] {
  const { findings, findingParts } = session.columns;
  const isSelected = bucketTest(session);
  const found: Found[] = [];
  for (let row = findings.start(session.at), end = findings.end(session.at); row < end; row++) {
    const parts = session.whole ? null : findingParts.items.at(row).filter(({ bucket }) => isSelected(bucket));
    if (parts?.length !== 0) found.push(storedFinding(session, row, parts));
  }
  return found;
}

/** Most filters take most of their sessions whole. */
const findingsOfWhole = oncePer(findingsWithin);

/** Those that lie in the session's selected buckets, wholly or in part. */
export const storedFindingsIn = (session: Selected): readonly Found[] =>
  session.whole ? findingsOfWhole(session) : findingsWithin(session);

/** Session by session. */
export function findingsIn(history: History, { sessions }: Pick<Selection, 'sessions'>): Found[] {
  const ofProject = projectFindings(history);
  const found: Found[] = [];
  for (const session of sessions) {
    for (const finding of storedFindingsIn(session)) found.push(finding);
    for (const finding of ofProject(session)) {
      // A finding about a whole project stands at the start of its latest session.
      const parts = [{ bucket: 0, costUsd: finding.costUsd, wasteUsd: finding.wasteUsd }];
      const whole = () => finding;
      if (bucketTest(session)(0))
        found.push({ ...finding, session, parts: () => parts, sentence: () => finding.message, stored: whole, whole });
    }
  }
  return found;
}

/** All that was found in these sessions, whichever part of them is selected. */
export const allFindingsIn = (history: History, sessions: readonly Selected[]): Found[] =>
  findingsIn(history, { sessions: sessions.map(({ key }) => history.rollups.get(key)!) });

const isSessionExact = oncePer(({ columns, at }: Selected) => isExact(columns.row.cost.at(at)));

/** What findings cost together. They lack what the buckets that they rest on lack. */
export function costOfFindings(findings: readonly Found[]): Cost {
  const buckets = new Rows<BucketColumns>();
  const inexact = findings.filter(({ session }) => !isSessionExact(session));
  for (const [session, own] of groupBy(inexact, (finding) => finding.session)) {
    const { buckets: list } = session.columns;
    // Advice shows at one call, and tells of what many cost.
    const restsOn = (found: Found) =>
      found.category === 'advice'
        ? session.buckets
        : found.parts().map(({ bucket }) => list.start(session.at) + bucket);
    buckets.addAll(list.items, distinct(own.flatMap(restsOn)));
  }
  return derivedCost(
    costIn(buckets),
    sumOf(findings, ({ costUsd }) => costUsd),
  );
}

/** The waste among a selection's findings. What its `cost` lacks may hold more. */
export const wasteIn = (findings: readonly Pick<Found, 'category' | 'wasteUsd'>[], cost: Cost): Cost =>
  derivedCost(cost, wasteOf(findings, cost.costUsd));

/** Names a dismissed finding in the settings. It is hashed, as an id names its session, which may be forgotten later. */
export const markOf = (id: string): string => idOf(id).toString(36);

export type FoldingOf = (found: Found) => Folded | null;

/** Making a finding whole is slow, so each answer is kept until history changes. */
const mootTestIn = oncePer((rollups: Rollups) =>
  oncePer((found: Found) => isMoot(rollups, found.session, found.stored())),
);

/** Tells why a finding is folded, now that the user has had their say. */
export function foldingIn(history: History): FoldingOf {
  const { dismissedFindings, mutedFindings } = readSettings(history.options.store);
  const hasNoPoint = mootTestIn(history.rollups);
  const dismissed = new Set(dismissedFindings);
  const mutes = mutedFindings.map(({ kind, project }) => ({ kind, project: history.projects.keyNow(project) }));
  return (found) => {
    const { id, kind, session, folded } = found;
    if (mutes.some((muted) => muted.kind === kind && muted.project === session.origin.project)) return 'muted';
    if (dismissed.size > 0 && dismissed.has(markOf(id))) return 'dismissed';
    return folded !== 'no-action' && mayBeMoot(kind) && hasNoPoint(found) ? 'no-action' : folded;
  };
}

/** Most expensive first. */
export function findingViews(
  history: History,
  findings: readonly Found[],
  foldingOf = foldingIn(history),
): FindingView[] {
  const viewOf = (found: Found): FindingView => {
    const folded = foldingOf(found);
    return Object.assign({}, found.whole(history), costOfFindings([found]), {
      wasteUsd: found.wasteUsd,
      sessionKey: found.session.key,
      project: found.session.origin.project,
      projectLabel: history.projects.labelOf(found.session.origin.project),
      checkout: found.session.origin.checkout,
      folded,
      shown: folded === null,
    });
  };
  return findings.map(viewOf).sort(mostExpensiveFirst);
}
