import type { ComponentChildren } from 'preact';
import { costCaveat, formatCost, formatDerived, formatPercent, gapsCaveat, NO_CALLS } from '../../src/format/units';
import type { Cost, Gaps } from '../../src/model/cost';
import { NO_PRICE } from '../../src/reports/metrics';

/** A figure, with the reason at hand if it is unknown or only a lower bound. */
export const Figure = ({ text, caveat }: { text: string; caveat: string | null }) =>
  caveat === null ? (
    <>{text}</>
  ) : (
    <span class="caveat" title={caveat}>
      {text}
      <span class="unseen"> {caveat}</span>
    </span>
  );

export const CostFigure = ({ cost }: { cost: Cost }) => <Figure text={formatCost(cost)} caveat={costCaveat(cost)} />;

export const derivedCaveat = (from: Gaps & { calls?: number }, usd: number | null): string | null =>
  gapsCaveat(from) ?? (usd !== null ? null : from.calls === 0 ? NO_CALLS : NO_PRICE);

/** Dollars that were worked out from a sum, and lack what it lacks. */
export const Usd = ({ usd, from }: { usd: number | null; from: Gaps }) => (
  <Figure text={formatDerived(from, usd)} caveat={derivedCaveat(from, usd)} />
);

export const shareOf = (part: number | null, whole: number | null): number | null =>
  part === null || !whole ? null : part / whole;

export const ShareBar = ({ share }: { share: number | null }) => (
  <span class="share">
    <span class="share-track">
      <span style={{ width: `${(share ?? 0) * 100}%` }} />
    </span>
    <Figure text={formatPercent(share)} caveat={share === null ? 'There is no figure to take a share of.' : null} />
  </span>
);

interface TileProps {
  label: string;
  value: string;
  notes?: readonly (string | null)[];
  /** For a value that is a word, with a sentence below it. */
  isWide?: boolean;
  /** Says where a click leads. */
  title?: string;
  onClick?: () => void;
}

export function Tile({ label, value, notes = [], isWide, title, onClick }: TileProps) {
  const content = (
    <>
      <span class="muted">{label}</span>
      <strong>{value}</strong>
      {notes.map((note) => note && <small class="muted">{note}</small>)}
    </>
  );
  return onClick ? (
    <button class="tile" title={title} onClick={onClick}>
      {content}
    </button>
  ) : (
    <div class={isWide ? 'tile wide' : 'tile'}>{content}</div>
  );
}

export const Tiles = ({ children }: { children: ComponentChildren }) => <div class="tiles">{children}</div>;
