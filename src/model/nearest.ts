/** The fewest insertions, deletions and replacements that turn one text into the other (Levenshtein). */
function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min(above[j]! + Number(a[i] !== b[j]), above[j + 1]! + 1, row[j]! + 1));
    }
    above = row;
  }
  return above[b.length]!;
}

/**
 * The candidates that were most likely meant by `name`, best first, ignoring case. One that contains the name, or is
 * contained in it, goes before all others. It gives `most` of them however far they are.
 */
export function nearest(name: string, candidates: Iterable<string>, most: number): string[] {
  const typed = name.toLowerCase();
  const ranked = [...new Set(candidates)].map((candidate) => {
    const known = candidate.toLowerCase();
    const isPart = known.includes(typed) || typed.includes(known);
    return { candidate, isPart, distance: editDistance(typed, known) / Math.max(typed.length, known.length, 1) };
  });
  ranked.sort((a, b) => Number(b.isPart) - Number(a.isPart) || a.distance - b.distance);
  return ranked.slice(0, most).map(({ candidate }) => candidate);
}
