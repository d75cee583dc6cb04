import type { ComponentChildren } from 'preact';
import { splitAtMatches } from '../../src/model/phrase';
import type { Result } from '../queries';
import { Icon } from './controls';

interface SectionProps {
  title: string;
  /** Controls beside the title. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export const Section = ({ title, tools, children }: SectionProps) => (
  <section aria-label={title}>
    <div class="row heading">
      <h2>{title}</h2>
      {tools}
    </div>
    {children}
  </section>
);

export const Expander = ({ summary, children }: { summary: string; children: ComponentChildren }) => (
  <details>
    <summary class="link">{summary}</summary>
    {children}
  </details>
);

/** Text with the matches of a search marked. */
export const Highlighted = ({ text, pattern }: { text: string; pattern: RegExp }) => (
  <>{splitAtMatches(text, pattern).map((part, i) => (i % 2 === 1 ? <mark>{part}</mark> : part))}</>
);

export const scrollToSection = (title: string): void =>
  document.querySelector(`section[aria-label="${title}"]`)?.scrollIntoView();

/** What stands in for an answer that isn't there. */
export const Pending = ({ error }: Result<unknown>) =>
  error === undefined ? (
    <p class="empty loading">Loading…</p>
  ) : (
    <p class="empty" role="alert">
      <Icon name="error" /> {error}
    </p>
  );
