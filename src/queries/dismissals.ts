// What a user has set aside stays in every figure, and is no longer proposed as something to change.
import { idOf } from '../io/hash';
import { readSettings } from '../settings';
import { changeSetting } from '../settings/change';
import type { History } from './history';
import { RequestError } from '../model/request-error';
import type { FindingView, Found } from './findings';

type Muted = Pick<FindingView, 'kind' | 'project'>;

/** Hashed, as a finding's id names its session, which may be forgotten later. */
const markOf = (id: string) => idOf(id).toString(36);

export function stillProposed(history: History, findings: readonly Found[]): readonly Found[] {
  const { dismissedFindings, mutedFindings: muted } = readSettings(history.options.store);
  const dismissed = new Set(dismissedFindings.map((mark) => parseInt(mark, 36)));
  if (dismissed.size + muted.length === 0) return findings;
  const isMuted = (found: Found) =>
    muted.some(({ kind, project }) => kind === found.kind && project === found.session.usage.project);
  const isDismissed = (found: Found) => dismissed.size > 0 && dismissed.has(idOf(found.id));
  return findings.filter((found) => !isMuted(found) && !isDismissed(found));
}

export type SetAside = { readonly dismiss: string } | { readonly mute: Muted } | { readonly restore: 'all' };

/** Dismisses one finding, mutes a kind in a project, or undoes all of both. */
export async function setAside({ options: { store } }: History, request: SetAside): Promise<object> {
  if (store === null) throw new RequestError('Nothing is kept for these logs.');
  if ('dismiss' in request)
    await changeSetting(store, 'dismissedFindings', (marks) => [...marks, markOf(request.dismiss)]);
  else if ('mute' in request) await changeSetting(store, 'mutedFindings', (all) => [...all, request.mute]);
  else {
    await changeSetting(store, 'dismissedFindings', () => []);
    await changeSetting(store, 'mutedFindings', () => []);
  }
  return {};
}
