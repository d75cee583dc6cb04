import type { Finding, Severity } from '../model/finding';
import { modelOf, UNKNOWN_MODEL, type Session, type Thread } from '../model/session';
import { sumOf } from '../model/tokens';
import { DETECTORS } from './detectors';
import type { Claim } from './detectors/detector';
import { nearestCall } from './usage';

const severityOf = (usd: number | null): Severity => (usd === null || usd < 0.1 ? 'low' : usd < 1 ? 'medium' : 'high');

function findingsIn(thread: Thread, session: Session): Finding[] {
  const claimed = new Map<number, number>();

  /** The largest claim on a call stands, and never more than the call cost. */
  function claim({ call, usd }: Claim): number | null {
    const { costUsd } = thread.calls[call]!;
    if (usd === null || costUsd === null) return null;
    const before = claimed.get(call) ?? 0;
    const after = Math.max(before, Math.min(usd, costUsd));
    claimed.set(call, after);
    return after - before;
  }

  return DETECTORS.flatMap(({ kind, detect }) =>
    detect(thread, session).map(({ claims, details, ...detection }, ordinal): Finding => {
      const costUsd = sumOf(claims, ({ usd }) => usd);
      const call = nearestCall(thread, detection.call);
      return {
        id: `${session.key}/${thread.id}/${kind}/${ordinal}`,
        kind,
        category: 'waste',
        sessionId: session.id,
        agent: session.agent.id,
        thread: thread.id,
        model: call ? modelOf(call) : UNKNOWN_MODEL,
        severity: severityOf(costUsd),
        costUsd,
        wasteUsd: sumOf(claims, claim),
        ...detection,
        ...details,
      };
    }),
  );
}

export const findingsOf = (session: Session): Finding[] =>
  session.threads.flatMap((thread) => findingsIn(thread, session));

/** With nothing found, the waste of priced work is zero. With only unpriced findings it is unknown. */
export function wasteOf(findings: readonly Finding[], costUsd: number | null): number | null {
  const waste = findings.filter(({ category }) => category === 'waste');
  return waste.length === 0 ? (costUsd === null ? null : 0) : sumOf(waste, ({ wasteUsd }) => wasteUsd);
}
