import { groupBy } from '../../model/collections';
import type { AboutFact, CallFact, Fact, Id } from '../../model/facts';
import { interleave } from '../shared/interleave';
import type { Parser, SessionFacts } from '../reader';
import { TELEMETRY } from './calls';
import { chatLog } from './chat-log';

const isCall = (fact: Fact): fact is CallFact => fact.type === 'call';
const isTelemetry = (fact: Fact): fact is CallFact => isCall(fact) && fact.surface === TELEMETRY;
const countsOf = ({ input, cacheRead, output }: CallFact) => `${input ?? 0} ${cacheRead ?? 0} ${output ?? 0}`;

/** Drops the telemetry that a reply repeats. The two share no id, only their counts. */
function withoutRepeats(facts: readonly Fact[]): Fact[] {
  const telemetry = groupBy(facts.filter(isTelemetry), countsOf);
  const repeated = new Set<Fact>();
  for (const reply of facts) {
    const twin = isCall(reply) && !isTelemetry(reply) ? telemetry.get(countsOf(reply))?.shift() : undefined;
    if (!twin) continue;
    (reply as CallFact).model ??= twin.model;
    repeated.add(twin);
  }
  return facts.filter((fact) => !repeated.has(fact));
}

/** Moves a subagent's calls from telemetry to its transcript: that of the same id, else the latest of its type. */
function withSubagentsJoined(all: Fact[]): Fact[] {
  const abouts = all.filter((fact): fact is AboutFact => fact.type === 'about' && fact.thread !== '');
  const transcripts = abouts.filter(({ cwd }) => cwd !== null).sort((a, b) => a.time - b.time);
  const moved = new Set<Fact>();
  for (const [thread, calls] of groupBy(all.filter(isTelemetry), (call) => call.thread)) {
    const role = abouts.find((about) => about.thread === thread)?.role;
    const transcript =
      transcripts.find((about) => about.thread === thread) ??
      transcripts.findLast((about) => about.role === role && about.time <= calls[0]!.time);
    if (!transcript) continue;
    transcripts.splice(transcripts.indexOf(transcript), 1);
    for (const call of calls) moved.add(Object.assign(call, { thread: transcript.thread }));
  }
  return interleave(
    all.filter((fact) => !moved.has(fact)),
    [...moved],
  );
}

/** A line with no usage of its own was written by the call before it. */
function tieOutputToCalls(facts: readonly Fact[]): void {
  const calls = new Set(facts.filter(isCall).map(({ id }) => id));
  const latest = new Map<string, Id>();
  for (const fact of facts) {
    if (isCall(fact)) latest.set(fact.thread, fact.id);
    else if (fact.thread !== '' && 'call' in fact && fact.call !== null && !calls.has(fact.call))
      fact.call = latest.get(fact.thread) ?? null;
  }
}

function refine(family: SessionFacts[]): SessionFacts[] {
  // A fork copies its parent's telemetry but not the subagents' transcripts, so there nothing repeats it.
  const own = new Set(
    family.flatMap(({ facts }) => facts.filter(isTelemetry).flatMap(({ id, madeIn }) => (madeIn === null ? id : []))),
  );
  const isCopy = (fact: Fact) => isTelemetry(fact) && fact.madeIn !== null && own.has(fact.id);
  return family.map((session) => {
    const facts = withSubagentsJoined(withoutRepeats(session.facts.filter((fact) => !isCopy(fact))));
    tieOutputToCalls(facts);
    return { ...session, facts };
  });
}

export const parser: Parser = { formats: { chat: chatLog }, refine };
