// What only several sessions together can tell is added to the stored findings when they are asked for.
import { READ_FIRST } from '../../../analysis/detectors/blind-edit';
import { instructionAction } from '../../../analysis/detectors/detector';
import { THRESHOLDS } from '../../../analysis/thresholds';
import { formatTokens } from '../../../format/units';
import { compareText, groupBy } from '../../../model/collections';
import type { Finding } from '../../../model/finding';
import type { SessionKey } from '../../../model/session';
import { unpackBucket } from '../../../model/totals';
import type { History } from '../../history';
import { unusedTools, type Start } from './unused-tools';

type Findings = ReadonlyMap<SessionKey, readonly Finding[]>;

/** For each of these sessions, oldest first, the smallest standing context among those of the 30 days up to it. */
function smallestStarts(starts: readonly Start[]): Map<SessionKey, number> {
  const smallest = new Map<SessionKey, number>();
  const rising: { time: number; tokens: number }[] = [];
  let oldest = 0;
  for (const { key, time, standing } of starts) {
    if (standing.tokens === null) continue;
    while (rising.length > oldest && rising.at(-1)!.tokens >= standing.tokens) rising.pop();
    rising.push({ time, tokens: standing.tokens });
    while (time - rising[oldest]!.time > THRESHOLDS.systemPromptTax.comparedMs) oldest++;
    smallest.set(key, rising[oldest]!.tokens);
  }
  return smallest;
}

function compared(tax: Finding, smallestTokens: number): Finding {
  const beside = `, where this agent's leanest start in 30 days had ${formatTokens(smallestTokens)}.`;
  return {
    ...tax,
    message: smallestTokens < tax.tokens! ? tax.message.slice(0, -1) + beside : tax.message,
    smallestTokens,
  };
}

function completed(history: History, stored: Findings): Findings {
  const usages = history.rollups('usage');
  const starts = [...history.rollups('standing')]
    .flatMap(([key, standing]): Start | [] => {
      const [first] = usages.get(key)!.buckets;
      return first ? { key, standing, time: unpackBucket(first).time } : [];
    })
    .sort((a, b) => a.time - b.time || compareText(a.key, b.key));
  const findings = new Map(stored);
  for (const [id, ofAgent] of groupBy(starts, ({ key }) => usages.get(key)!.agent)) {
    const agent = history.agents.find((profile) => profile.id === id)!;
    const smallest = smallestStarts(ofAgent);
    for (const [project, ofProject] of groupBy(ofAgent, ({ key }) => usages.get(key)!.project)) {
      const blindEdits = ofProject.flatMap(({ key }) => stored.get(key)!.filter(({ kind }) => kind === 'blind-edit'));
      const isHabit = blindEdits.length >= THRESHOLDS.blindEdit.perProject;
      for (const { key } of ofProject) {
        const own = stored.get(key)!.map((finding) => {
          if (finding.kind === 'system-prompt-tax') return compared(finding, smallest.get(key)!);
          if (finding.kind !== 'blind-edit' || !isHabit) return finding;
          return { ...finding, action: instructionAction({ agent }, READ_FIRST) };
        });
        if (project !== null && key === ofProject.at(-1)!.key) own.push(...unusedTools(history, ofProject));
        findings.set(key, own);
      }
    }
  }
  return findings;
}

const cache = new WeakMap<Findings, Findings>();

/** Every session's findings. */
export function allFindings(history: History): Findings {
  const stored = history.rollups('findings');
  if (!cache.has(stored)) cache.set(stored, completed(history, stored));
  return cache.get(stored)!;
}
