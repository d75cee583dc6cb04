import { signal } from '../state';

/** styles/charts.css maps each of these to a colour of the editor's theme. */
export type Color =
  'blue' | 'purple' | 'green' | 'yellow' | 'cyan' | 'red' | 'pink' | 'orange' | 'grey' | 'band' | 'overlay';

export const SERIES_COLORS: readonly Color[] = ['blue', 'purple', 'green', 'yellow', 'cyan', 'red', 'pink', 'orange'];

export const seriesColor = (index: number): Color => SERIES_COLORS[index] ?? 'grey';

/** A canvas knows no CSS variables, so it needs their present values. */
export const paint = (
  name: Color | 'text' | 'background' | 'grid' | 'popup' | 'popup-text' | 'popup-border' | 'font',
): string => getComputedStyle(document.body).getPropertyValue(`--chart-${name}`).trim();

/** Set anew when the theme changes, which VS Code does by rewriting the root's style. */
export const theme = signal({});
new MutationObserver(() => theme.set({})).observe(document.documentElement, { attributeFilter: ['style'] });
