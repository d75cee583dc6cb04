// The words for findings and their causes. A label names one figure wherever it shows.
import type { Muting, SetAside } from '../actions/settings';
import { formatFindingKind } from '../analysis/detectors';
import { listOf } from '../format/text';
import { formatCount, plural } from '../format/units';
import type { Action, Folded } from '../model/finding';
import type { Diagnosis } from '../queries/diagnose';
import type { FindingView } from '../queries/findings';
import type { Cause, FindingGroup, FoldedCounts } from '../queries/waste';

const MOST_LEADING = 5;
const MOST_PROJECTS_NAMED = 6;

export const FOLDED_AS: Record<Folded, string> = {
  small: 'small',
  'no-action': 'no action needed',
  dismissed: 'dismissed',
  muted: 'muted',
};

/** Advice says so, since its dollars are no waste. */
const adviceNote = (category: Cause['category']) => (category === 'advice' ? ' (advice)' : '');

/** Names all of a kind's waste, or all of its advice. */
export const formatFinding = ({ kind, category }: Omit<Cause, 'cause'>): string =>
  formatFindingKind(kind) + adviceNote(category);

/** `Expired cache: after a break` */
export const formatCause = ({ kind, category, cause }: Cause): string =>
  formatFindingKind(kind) + (cause ? `: ${cause}` : '') + adviceNote(category);

/** For a narrow list, where causes that begin with the same two words would look alike: `Lost cache: model` */
export function formatCauseAmong(own: Cause, all: readonly Cause[]): string {
  const opening = /^\S+ \S+ /.exec(own.cause)?.[0] ?? '';
  const isAlike = ({ kind, cause }: Cause) => kind === own.kind && cause !== own.cause && cause.startsWith(opening);
  return formatCause(opening && all.some(isAlike) ? { ...own, cause: own.cause.slice(opening.length) } : own);
}

/** Such a cause keeps its place and its figures, so it has to show that the muting took effect. */
export const isPartlyMuted = ({ count, muted }: Pick<FindingGroup, 'count' | 'muted'>): boolean =>
  muted > 0 && muted < count;

/** `12 times in 5 sessions (4 times muted)`. Null for once. */
export function formatTimes(group: Pick<FindingGroup, 'count' | 'sessions' | 'muted'>): string | null {
  const { count, sessions, muted } = group;
  if (count === 1) return null;
  const where = sessions > 1 ? ` in ${plural(sessions, 'session')}` : '';
  const ofThem = isPartlyMuted(group) ? ` (${plural(muted, 'time')} muted)` : '';
  return plural(count, 'time') + where + ofThem;
}

/** `11 low-priority findings (8 small, 3 dismissed)`, or `3 low-priority findings (small)`. Null for none. */
export function formatFolded(folded: FoldedCounts): string | null {
  const counts = (Object.entries(folded) as [Folded, number][]).filter(([, count]) => count > 0);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const parts = counts.map(([reason, count]) =>
    count === total
      ? FOLDED_AS[reason]
      : `${formatCount(count)} ${reason === 'no-action' ? 'with ' : ''}${FOLDED_AS[reason]}`,
  );
  return total === 0 ? null : `${plural(total, 'low-priority finding')} (${parts.join(', ')})`;
}

/** `5 findings, and 1 piece of advice`. Advice is listed with the findings, but its dollars are no waste. */
export function formatFindingCount(findings: readonly Pick<Cause, 'category'>[]): string {
  const advice = findings.filter(({ category }) => category === 'advice').length;
  const waste = plural(findings.length - advice, 'finding');
  return advice === 0 ? waste : `${waste}, and ${plural(advice, 'piece of advice', 'pieces of advice')}`;
}

/** `shop and site`. A long list ends in a count. */
export function formatProjects(projects: readonly { readonly projectLabel: string }[]): string {
  const names = projects.map(({ projectLabel }) => projectLabel);
  const rest = names.splice(names.length > MOST_PROJECTS_NAMED ? MOST_PROJECTS_NAMED - 1 : names.length);
  return listOf(rest.length > 0 ? [...names, plural(rest.length, 'other project')] : names);
}

/** `"Polling" in shop and site` */
export const formatMuting = ({ kind, projects }: Muting): string =>
  `"${formatFindingKind(kind)}" in ${formatProjects(projects)}`;

/** What brings a finding back. Undefined unless the user set it aside. */
export function restoring(finding: Pick<FindingView, 'id' | 'kind' | 'project' | 'projectLabel' | 'folded'>) {
  const { id, kind, project, projectLabel, folded } = finding;
  if (folded === 'muted') return { unmute: { kind, projects: [{ project, projectLabel }] } } satisfies SetAside;
  return folded === 'dismissed' ? ({ undismiss: id } satisfies SetAside) : undefined;
}

/** The line, text or path that an action is about. */
export const actionText = (action: Action): string =>
  action.type === 'add-instruction' ? action.line : action.type === 'copy' ? action.text : action.path;

/** A session's causes with their findings, folded ones too. */
export function causesOf({ causes, findings }: Pick<Diagnosis, 'causes' | 'findings'>): FindingGroup[] {
  const byId = new Map<string, FindingView>(findings.map((finding) => [finding.id, finding]));
  return causes.map((group) => ({ ...group, findings: group.findings.map((id) => byId.get(id)!) }));
}

/** Five of a session's causes lead. The others are cheaper, or folded. */
export function leadingCauses(diagnosis: Diagnosis): { leading: FindingGroup[]; others: FindingGroup[] } {
  const causes = causesOf(diagnosis);
  const leading = causes.filter(({ listed }) => listed > 0).slice(0, MOST_LEADING);
  return { leading, others: causes.slice(leading.length) };
}

/** Where every finding is folded. It speaks of findings alone, as a change of settings may still save much. */
export const NONE_STANDS_OUT = 'No single finding stands out.';

/** Stands in for a session's causes when none is listed. */
export function noFindingsSentence({ findings, savings }: Pick<Diagnosis, 'findings' | 'savings'>): string {
  const sentence = findings.length > 0 ? NONE_STANDS_OUT : 'No waste found in this session.';
  return savings.changes.length > 0 ? `${sentence} The saving above needs only the change that it names.` : sentence;
}
