import { distance } from 'fastest-levenshtein';

/**
 * The candidates that were most likely meant by `name`, best first, ignoring case. One that contains the name, or is
 * contained in it, goes before all others. It gives `most` of them however far they are.
 */
export function nearest(name: string, candidates: Iterable<string>, most: number): string[] {
  const typed = name.toLowerCase();
  const ranked = [...new Set(candidates)].map((candidate) => {
    const known = candidate.toLowerCase();
    const isPart = known.includes(typed) || typed.includes(known);
    return { candidate, isPart, distance: distance(typed, known) / Math.max(typed.length, known.length, 1) };
  });
  ranked.sort((a, b) => Number(b.isPart) - Number(a.isPart) || a.distance - b.distance);
  return ranked.slice(0, most).map(({ candidate }) => candidate);
}
