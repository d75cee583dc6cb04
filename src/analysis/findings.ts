import { entryOf } from '../model/collections';
import { modelOf, spendOf, UNKNOWN_MODEL, type Session } from '../model/session';
import { plus, sumOf } from '../model/tokens';
import { settle, type Charge } from './attribution/claims';
import type { Ledger } from './attribution/ledger';
import { DETECTORS, type Finding, type FindingKind } from './detectors';
import { isNamedFree, isSmall, severityOf, type Detection } from './detectors/detector';
import { nearestCall, type BucketOf } from './usage';

/** What a finding comes to in one of its session's buckets. A filter takes some buckets, and so some parts. */
export interface FindingPart {
  readonly bucket: number;
  costUsd: number | null;
  wasteUsd: number | null;
}

export interface PlacedFinding {
  readonly finding: Finding;
  /** They add up to the finding. Waste lies in the calls that paid for it, and advice in the call at which it shows. */
  readonly parts: readonly FindingPart[];
}

/** Adds charges up in `parts`, by the bucket of each call. */
function chargeTo(parts: Map<number, FindingPart>, buckets: readonly number[]): Charge {
  let part: FindingPart | undefined;
  return (call, costUsd, wasteUsd) => {
    const bucket = buckets[call]!;
    if (part?.bucket !== bucket) part = entryOf(parts, bucket, blankPart);
    part.costUsd = plus(part.costUsd, costUsd);
    part.wasteUsd = plus(part.wasteUsd, wasteUsd);
  };
}

const blankPart = (bucket: number): FindingPart => ({ bucket, costUsd: null, wasteUsd: null });

function findingsIn(ledger: Ledger, session: Session, sessionUsd: number | null, bucketOf: BucketOf): PlacedFinding[] {
  const { thread } = ledger;
  const found: {
    kind: FindingKind;
    ordinal: number;
    smallUsd?: number;
    detection: Detection;
    charged: Map<number, FindingPart>;
  }[] = [];
  for (const { kind, needs, mainOnly, smallUsd, detect } of DETECTORS) {
    if ((needs && !session.agent.capabilities[needs]) || (mainOnly && thread.id !== '')) continue;
    detect(ledger, session).forEach((detection, ordinal) =>
      found.push({ kind, ordinal, smallUsd, detection, charged: new Map() }),
    );
  }
  if (found.length === 0) return [];
  const buckets = thread.calls.map(bucketOf);
  settle(
    ledger,
    found.flatMap(({ detection: { claims = [] }, charged }) =>
      claims.map((claim) => [claim, chargeTo(charged, buckets)] as const),
    ),
  );

  return found.map(({ kind, ordinal, smallUsd, detection, charged }) => {
    const { claims, shownUsd = null, call, time, subject, message, tokens, evidence, action, details } = detection;
    const { cause = '', isActionable = true } = detection;
    const nearest = nearestCall(thread, call);
    const parts = [...charged.values()];
    if (parts.length === 0)
      parts.push({ bucket: nearest ? bucketOf(nearest) : 0, costUsd: claims ? null : shownUsd, wasteUsd: null });
    const costUsd = sumOf(parts, (part) => part.costUsd);
    const model = nearest ? modelOf(nearest) : UNKNOWN_MODEL;
    const isCheap = isSmall(costUsd ?? (isNamedFree(model) ? 0 : null), tokens, sessionUsd, smallUsd);
    const finding: Finding = {
      id: `${session.key}/${thread.id}/${kind}/${ordinal}`,
      kind,
      category: claims ? 'waste' : 'advice',
      sessionId: session.id,
      agent: session.agent.id,
      thread: thread.id,
      call,
      time,
      model,
      severity: severityOf(costUsd),
      cause,
      folded: !isActionable ? 'no-action' : isCheap ? 'small' : null,
      subject,
      message,
      tokens,
      costUsd,
      wasteUsd: sumOf(parts, (part) => part.wasteUsd),
      evidence,
      action,
      ...details,
    };
    return { finding, parts };
  });
}

export function placedFindingsOf(session: Session, ledgers: readonly Ledger[], bucketOf: BucketOf): PlacedFinding[] {
  const sessionUsd = sumOf(spendOf(session), ({ costUsd }) => costUsd);
  return ledgers.flatMap((ledger) => findingsIn(ledger, session, sessionUsd, bucketOf));
}

/** With nothing found, the waste of priced work is zero. With only unpriced findings it is unknown. */
export function wasteOf(
  findings: readonly Pick<Finding, 'category' | 'wasteUsd'>[],
  costUsd: number | null,
): number | null {
  const waste = findings.filter(({ category }) => category === 'waste');
  return waste.length === 0 ? (costUsd === null ? null : 0) : sumOf(waste, ({ wasteUsd }) => wasteUsd);
}
