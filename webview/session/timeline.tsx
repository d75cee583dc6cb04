import { useMemo, useState } from 'preact/hooks';
import { formatFindingKind } from '../../src/analysis/detectors';
import type { TimelineCall } from '../../src/analysis/timeline';
import { dotted, truncate } from '../../src/format/text';
import { formatDuration, formatTokens, formatUsd, plural } from '../../src/format/units';
import { distinct } from '../../src/model/collections';
import { contextTokens } from '../../src/model/tokens';
import type { Diagnosis } from '../../src/queries/diagnose';
import type { FindingView } from '../../src/queries/findings';
import { formatSubagent } from '../../src/reports/diagnosis-tables';
import { Select } from '../components/controls';
import { Section } from '../components/layout';
import { savedSignal, useSignal } from '../state';
import { CallText } from './excerpts';
import { AFTER, ContextLegend, leftOf, Plots } from './plots';

/** A thread, and the call in it that is open, if any. */
export interface TimelinePosition {
  readonly thread: string;
  readonly call: number | null;
}

const showsReplay = savedSignal('shows replay', true);

function describeCommit({ hashes, count, costUsd }: NonNullable<TimelineCall['commit']>): string {
  const made = hashes.length === count ? `commits ${hashes.join(', ')}` : `makes ${plural(count, 'commit')}`;
  return costUsd === null ? made : `${made}, after ${formatUsd(costUsd)} of work`;
}

function describe(
  call: TimelineCall,
  start: number,
  findings: readonly FindingView[],
  replayedTokens?: number,
): string {
  return dotted(
    `Call ${call.call + 1}, ${formatDuration(Math.max(0, call.time - start))} in`,
    call.costUsd === null ? 'no known price' : formatUsd(call.costUsd),
    `${formatTokens(contextTokens(call.tokens))} context, ${formatTokens(call.tokens.output)} output`,
    replayedTokens !== undefined && `about ${formatTokens(replayedTokens)} context in the replay`,
    distinct(call.tools).join(', ') || 'no tools',
    call.errors > 0 && plural(call.errors, 'error'),
    ...call.after.map((event) => AFTER[event].phrase),
    call.commit && describeCommit(call.commit),
    ...findings.filter((finding) => finding.call === call.call).map(({ kind }) => formatFindingKind(kind)),
    call.model,
  );
}

/** The call that a key moves to. Page Up and Page Down go from mark to mark. */
function callAfterKey(key: string, from: number, last: number, marked: readonly number[]): number | undefined {
  const targets: Record<string, number> = {
    ArrowLeft: Math.max(0, from - 1),
    ArrowRight: Math.min(last, from + 1),
    Home: 0,
    End: last,
    PageUp: marked.findLast((call) => call < from) ?? 0,
    PageDown: marked.find((call) => call > from) ?? last,
  };
  return targets[key];
}

export function Timeline({
  diagnosis,
  spot,
  onSelect,
}: {
  diagnosis: Diagnosis;
  spot: TimelinePosition;
  onSelect: (spot: TimelinePosition) => void;
}) {
  const [pointed, setPointed] = useState<number | null>(null);
  const timelines = diagnosis.timelines.filter(({ calls }) => calls.length > 0);
  const timeline = timelines.find(({ thread }) => thread === spot.thread) ?? timelines[0];
  const { replayed } = diagnosis.savings;
  const replay = replayed?.threads.find(({ thread }) => thread === timeline?.thread);
  const isReplayShown = useSignal(showsReplay);
  const overlay = useMemo(
    () => (replay && isReplayShown ? new Map(replay.calls.map(({ call, tokens }) => [call, tokens])) : undefined),
    [replay, isReplayShown],
  );
  if (!timeline) return null;

  const { thread, calls } = timeline;
  const findings = diagnosis.findings.filter((finding) => finding.shown && finding.thread === thread);
  const open = thread === spot.thread ? calls[spot.call ?? -1] : undefined;
  const current = calls[pointed ?? -1] ?? open;
  const shown = current ?? calls.at(-1)!;
  const description = describe(
    shown,
    Date.parse(diagnosis.session.metrics.startedAt),
    findings,
    overlay?.get(shown.call),
  );
  const select = (call: number | null) => onSelect({ thread, call });
  const threads = timelines.map((other) => ({
    value: other.thread,
    label: other.thread === '' ? 'Main thread' : truncate(formatSubagent(other), 60),
  }));

  function callUnder({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    return Math.max(0, Math.min(calls.length - 1, Math.floor(((clientX - left) / width) * calls.length)));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isMarked = ({ call, after, commit }: TimelineCall) =>
      after.length > 0 || commit !== null || findings.some((finding) => finding.call === call);
    const next = callAfterKey(
      event.key,
      shown.call,
      calls.length - 1,
      calls.filter(isMarked).map(({ call }) => call),
    );
    if (next !== undefined) setPointed(next);
    else if (event.key === 'Enter' || event.key === ' ') select(shown.call);
    else if (event.key === 'Escape') select(null);
    else return;
    event.preventDefault();
  }

  const cursor = (call: TimelineCall | undefined, kind: string) =>
    call && (
      <span class={`cursor ${kind}`} style={{ left: leftOf(call.call, calls), width: `${100 / calls.length}%` }} />
    );

  return (
    <Section
      title="Timeline"
      tools={[
        replay && (
          <label>
            <input type="checkbox" checked={isReplayShown} onChange={() => showsReplay.set(!isReplayShown)} />
            Replay: {replayed!.titles.join(', ')}
          </label>
        ),
        threads.length > 1 && (
          <Select
            label="Thread"
            options={threads}
            value={thread}
            onChange={(thread) => onSelect({ thread, call: null })}
          />
        ),
      ]}
    >
      <div class="plots">
        <Plots calls={calls} findings={findings} overlay={overlay} />
        <div
          class="timeline"
          role="slider"
          tabIndex={0}
          aria-label="Call. Press Enter to read it."
          aria-valuemin={1}
          aria-valuemax={calls.length}
          aria-valuenow={shown.call + 1}
          aria-valuetext={description}
          onMouseMove={(event) => setPointed(callUnder(event))}
          onMouseLeave={() => setPointed(null)}
          onBlur={() => setPointed(null)}
          onClick={(event) => select(callUnder(event))}
          onKeyDown={onKeyDown}
        >
          {cursor(open, 'open')}
          {cursor(current, 'pointed')}
        </div>
      </div>
      <p class={current ? 'readout' : 'readout muted'}>
        {current
          ? description
          : `${plural(calls.length, 'call')}. Point at one, or use the arrow keys, to see what it did. Click to read it.`}
      </p>
      <ContextLegend calls={calls} call={shown} overlay={overlay} />
      {open && (
        <CallText
          session={diagnosis.session.key}
          thread={thread}
          call={open.call}
          count={calls.length}
          onSelect={select}
        />
      )}
    </Section>
  );
}
