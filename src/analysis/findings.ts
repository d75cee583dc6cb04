import type { Finding } from '../model/finding';
import { modelOf, UNKNOWN_MODEL, type Session } from '../model/session';
import { sumOf } from '../model/tokens';
import { claimedUsd, settle } from './attribution/claims';
import { ledgersOf, type Ledger } from './attribution/ledger';
import { DETECTORS } from './detectors';
import { severityOf } from './detectors/detector';
import { nearestCall } from './usage';

function findingsIn(ledger: Ledger, session: Session): Finding[] {
  const { thread } = ledger;
  const detections = DETECTORS.flatMap(({ kind, needs, mainOnly, detect }) =>
    (needs && !session.agent.capabilities[needs]) || (mainOnly && thread.id !== '')
      ? []
      : detect(ledger, session).map((detection, ordinal) => ({ kind, ordinal, detection })),
  );
  const added = settle(
    ledger,
    detections.flatMap(({ detection }) => detection.claims ?? []),
  );

  return detections.map(({ kind, ordinal, detection: { claims, shownUsd = null, details, ...detection } }): Finding => {
    const costUsd = claims ? sumOf(claims, (claim) => claimedUsd(ledger, claim)) : shownUsd;
    const call = nearestCall(thread, detection.call);
    return {
      id: `${session.key}/${thread.id}/${kind}/${ordinal}`,
      kind,
      category: claims ? 'waste' : 'advice',
      sessionId: session.id,
      agent: session.agent.id,
      thread: thread.id,
      model: call ? modelOf(call) : UNKNOWN_MODEL,
      severity: severityOf(costUsd),
      costUsd,
      wasteUsd: sumOf(claims ?? [], (claim) => added.get(claim)!),
      ...detection,
      ...details,
    };
  });
}

export const findingsOf = (session: Session, ledgers: readonly Ledger[] = ledgersOf(session)): Finding[] =>
  ledgers.flatMap((ledger) => findingsIn(ledger, session));

/** With nothing found, the waste of priced work is zero. With only unpriced findings it is unknown. */
export function wasteOf(findings: readonly Finding[], costUsd: number | null): number | null {
  const waste = findings.filter(({ category }) => category === 'waste');
  return waste.length === 0 ? (costUsd === null ? null : 0) : sumOf(waste, ({ wasteUsd }) => wasteUsd);
}
