// What a user has set aside stays in every figure, and is no longer proposed as something to change.
import { idOf } from '../io/hash';
import { readSettings } from '../settings';
import type { History } from './history';
import type { Found } from './findings';

export function stillProposed(history: History, findings: readonly Found[]): readonly Found[] {
  const { dismissedFindings, mutedFindings: muted } = readSettings(history.options.store);
  const dismissed = new Set(dismissedFindings.map((mark) => parseInt(mark, 36)));
  if (dismissed.size + muted.length === 0) return findings;
  const isMuted = (found: Found) =>
    muted.some(({ kind, project }) => kind === found.kind && project === found.session.usage.project);
  const isDismissed = (found: Found) => dismissed.size > 0 && dismissed.has(idOf(found.id));
  return findings.filter((found) => !isMuted(found) && !isDismissed(found));
}
