import { compareText, entryOf } from '../model/collections';
import type { ArtifactKind } from '../model/facts';

export interface ContextRow {
  readonly kind: ArtifactKind;
  readonly source: string;
  count: number;
  bytes: number;
}

/** Adds up artifacts, or the rows of other tables, per kind and source. */
export function contextRows(parts: Iterable<Omit<ContextRow, 'count'> & { count?: number }>): ContextRow[] {
  const byKind = new Map<ArtifactKind, Map<string, ContextRow>>();
  for (const { kind, source, bytes, count = 1 } of parts) {
    const bySource = entryOf(byKind, kind, () => new Map<string, ContextRow>());
    const row = entryOf(bySource, source, () => ({ kind, source, count: 0, bytes: 0 }));
    row.count += count;
    row.bytes += bytes;
  }
  return [...byKind.values()]
    .flatMap((bySource) => [...bySource.values()])
    .sort((a, b) => compareText(a.kind, b.kind) || compareText(a.source, b.source));
}
