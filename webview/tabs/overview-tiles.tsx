import type { Overview, PeriodFigures } from '../../src/queries/overview';
import { NO_CACHE_READS, whyNoCost } from '../../src/reports/metrics';
import { formatEditCounts, NO_EDITS } from '../../src/reports/quality';
import { costCaveat, formatCost, formatCount, formatPercent, formatTokens } from '../../src/format/units';
import { daysBetween } from '../../src/model/calendar';
import { totalTokens } from '../../src/model/tokens';
import { Tile, Tiles } from '../components/figures';
import { showWaste } from '../savings/waste';
import { showSessions } from './sessions';

interface Headline {
  readonly label: string;
  readonly value: (figures: PeriodFigures) => number | null;
  readonly show: (figures: PeriodFigures) => string;
  readonly caveat?: (figures: PeriodFigures) => string | null;
  readonly open: () => void;
}

const HEADLINES: Headline[] = [
  {
    label: 'Cost',
    value: ({ totals }) => totals.costUsd,
    show: ({ totals }) => formatCost(totals),
    caveat: ({ totals }) => costCaveat(totals),
    open: () => showSessions({}),
  },
  {
    label: 'Sessions',
    value: ({ totals }) => totals.sessions,
    show: ({ totals }) => formatCount(totals.sessions),
    open: () => showSessions({}, { column: 'startedAt' }),
  },
  {
    label: 'Tokens',
    value: ({ totals }) => totalTokens(totals.tokens),
    show: ({ totals }) => formatTokens(totalTokens(totals.tokens)),
    caveat: ({ totals }) => (totalTokens(totals.tokens) === null ? 'The logs count no tokens.' : null),
    open: () => showSessions({}, { column: 'totalTokens' }),
  },
  {
    label: 'Cache hit rate',
    value: ({ cacheHitRate }) => cacheHitRate,
    show: ({ cacheHitRate }) => formatPercent(cacheHitRate),
    caveat: ({ cacheHitRate }) => (cacheHitRate === null ? NO_CACHE_READS : null),
    open: () => showSessions({}, { column: 'cacheHitRate', descending: false }),
  },
  {
    label: 'Waste',
    value: ({ waste }) => waste.costUsd,
    show: ({ waste }) => formatCost(waste),
    caveat: ({ waste }) => (waste.costUsd === null ? whyNoCost(waste) : null),
    open: showWaste,
  },
  {
    label: 'One-shot',
    value: ({ quality }) => quality.oneShotRate,
    show: ({ quality }) => formatPercent(quality.oneShotRate),
    caveat: ({ quality }) =>
      quality.oneShotRate === null
        ? NO_EDITS
        : `${formatEditCounts(quality)} edit turns\n${formatPercent(quality.verifiedShare)} verified`,
    open: () => showSessions({}, { column: 'oneShotRate', descending: false }),
  },
];

/** `↑ from $4.10` */
function trend({ value, show }: Headline, now: PeriodFigures, before: PeriodFigures): string | null {
  const [current, earlier] = [value(now), value(before)];
  if (current === null || earlier === null) return null;
  return show(now) === show(before) ? 'Unchanged' : `${current > earlier ? '↑' : '↓'} from ${show(before)}`;
}

export function OverviewTiles({ before, ...now }: Overview) {
  const earlier = before?.totals.sessions ? before : null;
  const days = earlier && daysBetween(earlier.since, earlier.until) + 1;
  return (
    <>
      <Tiles>
        {HEADLINES.map((headline) => (
          <Tile
            key={headline.label}
            label={headline.label}
            value={headline.show(now)}
            notes={[earlier && trend(headline, now, earlier), headline.caveat?.(now) ?? null]}
            title="Show what is behind this figure"
            onClick={headline.open}
          />
        ))}
      </Tiles>
      {earlier && <small class="muted">Compared with the {days === 1 ? 'day' : `${days} days`} before.</small>}
    </>
  );
}
