import { listOf } from '../format/text';
import type { Unmatched } from '../queries/filter-names';

/** Says that a filter's name matches nothing, and what may have been meant. */
export function formatUnmatched({ name, typed, nearest }: Unmatched, quote = (text: string) => `"${text}"`): string {
  const hint =
    nearest.length === 0
      ? ''
      : ` The nearest ${nearest.length === 1 ? 'is' : 'are'} ${listOf(nearest.map((text) => quote(text)))}.`;
  return `No ${name === 'pr' ? 'pull request' : name} matches ${quote(typed)}.${hint}`;
}
