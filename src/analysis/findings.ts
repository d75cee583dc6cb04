import type { Finding } from '../model/finding';
import { modelOf, UNKNOWN_MODEL, type Session } from '../model/session';
import { sumOf } from '../model/tokens';
import { claimedUsd, settle } from './attribution/claims';
import { ledgersOf, type Ledger } from './attribution/ledger';
import { DETECTORS } from './detectors';
import { severityOf, type Detection } from './detectors/detector';
import { nearestCall } from './usage';

function findingsIn(ledger: Ledger, session: Session): Finding[] {
  const { thread } = ledger;
  const found: { kind: string; ordinal: number; detection: Detection }[] = [];
  for (const { kind, needs, mainOnly, detect } of DETECTORS) {
    if ((needs && !session.agent.capabilities[needs]) || (mainOnly && thread.id !== '')) continue;
    detect(ledger, session).forEach((detection, ordinal) => found.push({ kind, ordinal, detection }));
  }
  if (found.length === 0) return [];
  const added = settle(
    ledger,
    found.flatMap(({ detection }) => detection.claims ?? []),
  );

  return found.map(({ kind, ordinal, detection }): Finding => {
    const { claims, shownUsd = null, call, time, subject, message, tokens, evidence, action, details } = detection;
    const costUsd = claims ? sumOf(claims, (claim) => claimedUsd(ledger, claim)) : shownUsd;
    const nearest = nearestCall(thread, call);
    return {
      id: `${session.key}/${thread.id}/${kind}/${ordinal}`,
      kind,
      category: claims ? 'waste' : 'advice',
      sessionId: session.id,
      agent: session.agent.id,
      thread: thread.id,
      call,
      time,
      model: nearest ? modelOf(nearest) : UNKNOWN_MODEL,
      severity: severityOf(costUsd),
      subject,
      message,
      tokens,
      costUsd,
      wasteUsd: sumOf(claims ?? [], (claim) => added.get(claim)!),
      evidence,
      action,
      ...details,
    };
  });
}

export const findingsOf = (session: Session, ledgers: readonly Ledger[] = ledgersOf(session)): Finding[] =>
  ledgers.flatMap((ledger) => findingsIn(ledger, session));

/** With nothing found, the waste of priced work is zero. With only unpriced findings it is unknown. */
export function wasteOf(
  findings: readonly Pick<Finding, 'category' | 'wasteUsd'>[],
  costUsd: number | null,
): number | null {
  const waste = findings.filter(({ category }) => category === 'waste');
  return waste.length === 0 ? (costUsd === null ? null : 0) : sumOf(waste, ({ wasteUsd }) => wasteUsd);
}
