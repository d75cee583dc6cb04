/** Reorders the values until none before `middle` is larger than the one there, and none after it smaller. */
function partitionAround(values: Float64Array, middle: number): void {
  for (let low = 0, high = values.length - 1; low < high;) {
    // At random, so that no order of the values is slow. The result is the same for any choice.
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))]!;
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left]! < pivot) left++;
      while (values[right]! > pivot) right--;
      if (left > right) break;
      const swapped = values[left]!;
      values[left++] = values[right]!;
      values[right--] = swapped;
    }
    if (right < middle) low = left;
    if (left > middle) high = right;
  }
}

/** Takes a fraction of the time of sorting the values, and reorders them. */
export function median(values: Float64Array): number | null {
  if (values.length === 0) return null;
  const middle = values.length >> 1;
  partitionAround(values, middle);
  if (values.length % 2 === 1) return values[middle]!;
  let below = values[0]!;
  for (let i = 1; i < middle; i++) below = Math.max(below, values[i]!);
  return (below + values[middle]!) / 2;
}
