// Rollups are a cache of what analysis made of each session. A later pack's replace an earlier one's.
import type { SessionKey } from '../model/session';
import { Pack } from './pack';

/** A session's rollup as JSON text, part by part. Null for facts that make no session. */
export type EncodedRollup = readonly [SessionKey, Readonly<Record<string, string>> | null];

export function rollupPack(rollups: readonly EncodedRollup[]): Pack {
  const parts = [...new Set(rollups.flatMap(([, rollup]) => Object.keys(rollup ?? {})))];
  return Pack.of('rollups', {
    index: JSON.stringify({ parts, keys: rollups.map(([key]) => key) }),
    ...Object.fromEntries(
      parts.map((part) => [
        part,
        ['[', ...rollups.flatMap(([, rollup], i) => [i > 0 ? ',' : '', rollup?.[part] ?? 'null']), ']'],
      ]),
    ),
  });
}

const indexOf = (pack: Pack) => pack.json<{ parts: string[]; keys: SessionKey[] }>('index');

/** One part of every session's rollup. */
export function partIn<T>(packs: readonly Pack[], part: string): Map<SessionKey, T> {
  const values = new Map<SessionKey, T>();
  for (const pack of packs) {
    const { parts, keys } = indexOf(pack);
    const stored = parts.includes(part) ? pack.json<(T | null)[]>(part) : [];
    keys.forEach((key, i) => (stored[i] == null ? values.delete(key) : values.set(key, stored[i])));
  }
  return values;
}

export function mergedRollups(packs: readonly Pack[]): Pack {
  const parts = [...new Set(packs.flatMap((pack) => indexOf(pack).parts))].map(
    (part) => [part, partIn(packs, part)] as const,
  );
  const keys = [...new Set(packs.flatMap((pack) => indexOf(pack).keys))];
  return rollupPack(
    keys.map((key) => [
      key,
      Object.fromEntries(parts.map(([part, values]) => [part, JSON.stringify(values.get(key) ?? null)])),
    ]),
  );
}
