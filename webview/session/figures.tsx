import { useState } from 'preact/hooks';
import type { Health, Penalty } from '../../src/analysis/quality/penalties';
import { formatDuration, formatPercent, plural, UNKNOWN } from '../../src/format/units';
import type { Diagnosis } from '../../src/queries/diagnose';
import { formatFindingCount } from '../../src/reports/findings';
import { formatCredits, formatWaste, METRICS, whyNoCost } from '../../src/reports/metrics';
import {
  formatEditCounts,
  formatSessionOutcome,
  formatUntold,
  NO_EDITS,
  NO_GRADE,
  outcomeReason,
} from '../../src/reports/quality';
import { Link } from '../components/controls';
import { Tile, Tiles } from '../components/figures';
import { EvidenceText } from './excerpts';

export function SessionTiles({ session, findings }: Diagnosis) {
  const { metrics, wasteUsd, grade, score, oneShotRate, verifiedShare } = session;
  const prompts = `${plural(metrics.userMessages, 'prompt')}\n${plural(metrics.assistantMessages, 'call')}`;
  return (
    <Tiles>
      <Tile
        label="Cost"
        value={METRICS.costUsd.show(session)}
        notes={[formatCredits(session.cost), prompts, METRICS.costUsd.caveat(session)]}
      />
      <Tile
        label="Waste"
        value={formatWaste(session)}
        notes={[formatFindingCount(findings), wasteUsd === null ? whyNoCost(session.cost) : null]}
      />
      <Tile
        label="Duration"
        value={formatDuration(metrics.durationMs)}
        notes={[`${formatDuration(metrics.activeMs)} active`]}
      />
      <Tile label="Outcome" value={formatSessionOutcome(session)} notes={[outcomeReason(session)]} isWide />
      <Tile
        label="One-shot"
        value={formatPercent(oneShotRate)}
        notes={
          oneShotRate === null
            ? [NO_EDITS]
            : [`${formatEditCounts(session)} edit turns`, `${formatPercent(verifiedShare)} verified`]
        }
      />
      <Tile
        label="Grade"
        value={grade ?? UNKNOWN}
        notes={[grade === null ? NO_GRADE : `${score} of 100${session.soFar ? ', if it ended now' : ''}`]}
      />
    </Tiles>
  );
}

/** Each penalty leads to its first finding, or opens the log's own text. */
export function Penalties({ health, onSeek }: { health: Health; onSeek: (finding: string) => void }) {
  const [opened, setOpened] = useState<Penalty['kind'] | null>(null);
  const evidence = health.penalties.find(({ kind }) => kind === opened)?.evidence;
  const untold = formatUntold(health);
  const show = ({ kind, findings: [first] }: Penalty) =>
    first ? onSeek(first) : setOpened(kind === opened ? null : kind);
  return (
    <>
      {health.penalties.length > 0 && (
        <ul class="penalties" aria-label="Points lost">
          <li class="muted">Points lost:</li>
          {health.penalties.map((penalty) => (
            <li key={penalty.kind}>
              <Link title="Show the evidence" onClick={() => show(penalty)}>
                {penalty.detail}
              </Link>{' '}
              <strong>(−{penalty.points})</strong>
            </li>
          ))}
        </ul>
      )}
      {untold && <small class="muted">{untold}</small>}
      {evidence && <EvidenceText key={opened} evidence={evidence} />}
    </>
  );
}
