// Text from the logs, fetched when it is shown. It only ever becomes text nodes.
import { useEffect, useState } from 'preact/hooks';
import type { Excerpt } from '../../src/queries/transcript';
import { NO_EVIDENCE_TEXT, PASSAGE_KINDS, readableEvidence } from '../../src/reports/evidence';
import { truncate } from '../../src/format/text';
import type { Evidence } from '../../src/model/finding';
import type { Passage } from '../../src/model/passage';
import { placeOf, type SessionKey } from '../../src/model/session';
import { Button, Link } from '../components/controls';
import { Highlighted, Pending } from '../components/layout';
import { ask, send } from '../host';
import { useQuery } from '../queries';

const MOST_CHARACTERS = 20_000;

const diffLines = (text: string) =>
  text
    .split('\n')
    .map((line) => <span class={line[0] === '+' ? 'added' : line[0] === '-' ? 'removed' : ''}>{line}</span>);

/** With a `pattern`, its matches are marked, and the text is whole, as they can lie anywhere in it. */
export function PassageView({
  kind,
  tool,
  syntax,
  text,
  label,
  pattern,
}: Passage & { label?: string; pattern?: RegExp }) {
  const shown = truncate(text, MOST_CHARACTERS) || '(empty)';
  const isProse = syntax === 'text' && kind !== 'tool-call' && kind !== 'tool-result';
  return (
    <div class="passage">
      <small class="muted">
        {label && <strong>{label} · </strong>}
        {tool && kind === 'tool-call' ? tool : PASSAGE_KINDS[kind]}
      </small>
      <pre class={isProse ? 'prose' : syntax} tabIndex={0}>
        {pattern ? <Highlighted text={text} pattern={pattern} /> : syntax === 'diff' ? diffLines(shown) : shown}
      </pre>
    </div>
  );
}

function ExcerptView({ excerpt, label }: { excerpt: Excerpt; label?: string }) {
  const { passages, hasRawLine } = excerpt;
  return (
    <div class="excerpt">
      <div>
        {passages?.map((passage, i) => (
          <PassageView {...passage} label={i === 0 ? label : undefined} />
        ))}
        {!passages && <p class="muted">{label && `${label}: `}This part of the log is gone.</p>}
      </div>
      {hasRawLine && (
        <Link title="Open the log at this line" onClick={() => send({ type: 'openLog', place: placeOf(excerpt) })}>
          Raw line
        </Link>
      )}
    </div>
  );
}

export function EvidenceText({ evidence }: { evidence: readonly Evidence[] }) {
  const { answer, error } = useQuery('excerpts', { places: evidence.map(placeOf) });
  if (!answer) return <Pending error={error} />;
  const shown = readableEvidence(evidence, answer.excerpts);
  if (shown.length === 0) return <p class="muted">{NO_EVIDENCE_TEXT}</p>;
  return shown.map((excerpt) => <ExcerptView excerpt={excerpt} label={excerpt.label} />);
}

/** Whether evidence is worth offering. It is taken to be until the logs say otherwise. */
export function useHasText(evidence: readonly Evidence[]): boolean {
  const [hasText, setHasText] = useState(evidence.length > 0);
  useEffect(() => {
    ask('excerpts', { places: evidence.map(placeOf) }).then(
      ({ excerpts }) => setHasText(readableEvidence(evidence, excerpts).length > 0),
      // A failure shows when the evidence is opened.
      () => {},
    );
  }, [JSON.stringify(evidence)]);
  return hasText;
}

interface CallTextProps {
  session: SessionKey;
  thread: string;
  call: number;
  count: number;
  onSelect: (call: number | null) => void;
}

export function CallText({ session, thread, call, count, onSelect }: CallTextProps) {
  const { answer, error } = useQuery('callText', { session, thread, call });
  const excerpts = answer && readableEvidence([], answer.excerpts);
  return (
    <div class="card" role="group" aria-label="The call as text">
      <div class="row heading">
        <h3>
          Call {call + 1} of {count}
        </h3>
        <Button icon="chevron-left" title="Previous call" disabled={call === 0} onClick={() => onSelect(call - 1)} />
        <Button
          icon="chevron-right"
          title="Next call"
          disabled={call === count - 1}
          onClick={() => onSelect(call + 1)}
        />
        <Button icon="close" title="Close the call" onClick={() => onSelect(null)} />
      </div>
      {!answer && <Pending error={error} />}
      {excerpts?.length === 0 && <p class="muted">The log holds this call's usage, but none of its text.</p>}
      {excerpts?.map((excerpt) => (
        <ExcerptView key={`${excerpt.position} ${excerpt.source}`} excerpt={excerpt} />
      ))}
    </div>
  );
}
