import type { SessionKey } from '../src/model/session';
import type { Choices } from '../src/queries/overview';
import type { Focus } from '../src/queries/session-page';
import type { Filter } from '../src/queries/selection';
import { savedSignal, signal } from './state';

const MOST_STEPS_BACK = 30;

export type TabName = 'overview' | 'sessions' | 'pullRequests' | 'savings' | 'context' | 'models' | 'prompts';

export interface Place {
  readonly tab: TabName;
  readonly filter: Filter;
  /** Narrows the Sessions tab to those behind one figure. */
  readonly focus?: Focus;
  /** A session's page covers the tab. */
  readonly session?: SessionKey;
  /** The finding or the turn to bring into view on that page. */
  readonly finding?: string;
  readonly turn?: number;
  /** The words that a search found in that turn. */
  readonly sought?: string;
}

export const place = savedSignal<Place>('place', { tab: 'overview', filter: { since: '30d' } });
// State that the first release saved can name the Waste tab, which is now part of Savings.
if ((place.value.tab as string) === 'waste') place.set({ ...place.value, tab: 'savings' });

type Scroll = readonly ScrollToOptions[];

const scrollers = () => [document.documentElement, ...document.querySelectorAll('.scroller')];

/** The way back, latest last. */
export const backStack = signal<readonly { place: Place; scroll: Scroll }[]>([]);

function arrive(next: Place, scroll: Scroll): void {
  place.set(next);
  requestAnimationFrame(() => {
    // Whatever was clicked may be gone, and the keyboard's focus with it.
    if (document.activeElement === document.body) document.querySelector('main')?.focus({ preventScroll: true });
    scrollers().forEach((scroller, i) => scroller.scrollTo(scroll[i] ?? { top: 0 }));
  });
}

/** What is not given of the tab and the filter stays. */
export function go(destination: Partial<Place>): void {
  const next = { tab: place.value.tab, filter: place.value.filter, ...destination };
  if (JSON.stringify(next) === JSON.stringify(place.value)) return;
  const scroll = scrollers().map(({ scrollLeft, scrollTop }) => ({ left: scrollLeft, top: scrollTop }));
  backStack.set([...backStack.value, { place: place.value, scroll }].slice(-MOST_STEPS_BACK));
  arrive(next, []);
}

export function goBack(): void {
  const step = backStack.value.at(-1);
  backStack.set(backStack.value.slice(0, -1));
  if (step) arrive(step.place, step.scroll);
}

/** Keeps only the tab and the span: sessions, projects and models of sample data are not the user's, nor the reverse. */
export function startOver(): void {
  const { tab, filter } = place.value;
  backStack.set([]);
  arrive({ tab, filter: { since: filter.since, until: filter.until } }, []);
}

/** A project that was merged into another has that one's key from then on. This is no step to go back from. */
export function followMerge(projects: Choices['project']): void {
  const { project } = place.value.filter;
  if (project === undefined || projects.some(({ key }) => key === project)) return;
  const merged = projects.find(({ aliases }) => aliases.includes(project));
  if (merged) place.set({ ...place.value, filter: filterWith({ project: merged.key }) });
}

export const filterWith = (by: Filter): Filter => ({ ...place.value.filter, ...by });
