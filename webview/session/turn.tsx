import { useEffect, useRef, useState } from 'preact/hooks';
import { truncate } from '../../src/format/text';
import type { Passage } from '../../src/model/passage';
import { isSearched, patternOf } from '../../src/model/phrase';
import type { SessionKey } from '../../src/model/session';
import { formatSubagent } from '../../src/reports/diagnosis-tables';
import { Button } from '../components/controls';
import { Pending, Section } from '../components/layout';
import { useQuery } from '../queries';
import { PassageView } from './excerpts';

const SUMMARY_LENGTH = 140;

/** One line, which opens into the whole call. */
function ToolCallView({ passage, pattern }: { passage: Passage; pattern?: RegExp }) {
  const [isOpen, setIsOpen] = useState(pattern !== undefined);
  const start = passage.syntax === 'diff' ? passage.text.split('\n', 1)[0]! : passage.text;
  return (
    <details open={isOpen} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>
        {passage.tool} <span class="muted">{truncate(start, SUMMARY_LENGTH)}</span>
      </summary>
      {isOpen && <PassageView {...passage} pattern={pattern} />}
    </details>
  );
}

function TurnPassage({ passage, sought }: { passage: Passage; sought?: RegExp }) {
  const pattern = isSearched(passage) && sought?.test(passage.text) ? sought : undefined;
  if (passage.kind === 'tool-call') return <ToolCallView passage={passage} pattern={pattern} />;
  return <PassageView {...passage} pattern={pattern} />;
}

interface TurnProps {
  session: SessionKey;
  turn: number;
  /** What a search looked for. */
  sought?: string;
  onOpen: (turn: number | undefined) => void;
  onShowOnTimeline: () => void;
}

/** A turn's prompt, replies and tool calls. Give it a new `key` for another turn. */
export function TurnText({ session, turn, sought, onOpen, onShowOnTimeline }: TurnProps) {
  const { answer, error } = useQuery('turnText', { session, turn });
  const pattern = sought === undefined ? undefined : patternOf(sought);
  const card = useRef<HTMLDivElement>(null);
  const isLoaded = answer !== undefined;
  useEffect(() => {
    card.current?.parentElement?.scrollIntoView();
    card.current?.querySelector('mark')?.scrollIntoView({ block: 'center' });
  }, [isLoaded]);

  const isLast = turn + 1 >= (answer?.turns ?? 0);
  const tools = (
    <>
      <Button onClick={onShowOnTimeline}>Show on the timeline</Button>
      <Button icon="chevron-left" title="Previous turn" disabled={turn === 0} onClick={() => onOpen(turn - 1)} />
      <Button icon="chevron-right" title="Next turn" disabled={isLast} onClick={() => onOpen(turn + 1)} />
      <Button icon="close" title="Close the turn" onClick={() => onOpen(undefined)} />
    </>
  );
  return (
    <Section title={`Turn ${turn + 1}`} tools={tools}>
      <div class="card turn" ref={card}>
        {!answer && <Pending error={error} />}
        {answer?.isLogGone && <p class="muted">The log of this turn, or a part of it, is gone.</p>}
        {answer?.threads.length === 0 && !answer.isLogGone && <p class="muted">The log holds no text of this turn.</p>}
        {answer?.threads.map(({ passages, ...thread }) => (
          <div key={thread.thread}>
            {thread.thread !== '' && <h3>Subagent: {formatSubagent(thread)}</h3>}
            {passages.map((passage, i) => (
              <TurnPassage key={i} passage={passage} sought={pattern} />
            ))}
          </div>
        ))}
      </div>
    </Section>
  );
}
