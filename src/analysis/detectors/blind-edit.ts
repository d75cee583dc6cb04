import { isFailure, type Thread, type ToolCall } from '../../model/session';
import type { Claim } from '../attribution/claims';
import { sharesOf } from '../attribution/estimates';
import { evidenceOf, issuingCalls, shortPath, defineDetector, type Detection } from './detector';

const SOON_CALLS = 2;
/** With this many in one project it is a habit, for which `READ_FIRST` is proposed. */
export const FEWEST_FOR_A_HABIT = 3;

export const READ_FIRST = 'Read a file before you edit it, and again after a compaction.';

interface BlindEdit {
  readonly index: number;
  readonly path: string;
  /** The read that followed. It shows that the file was there, and that not knowing it was the trouble. */
  readonly read: ToolCall;
}

const isFailedEdit = (toolCall: ToolCall) => toolCall.fact.role === 'edit' && isFailure(toolCall);

/** The index of the first such tool call that follows soon. */
function soonAfter(toolCalls: readonly ToolCall[], index: number, isSuch: (toolCall: ToolCall) => boolean) {
  const lastCall = (toolCalls[index]!.call ?? 0) + SOON_CALLS;
  for (let i = index + 1; (toolCalls[i]?.call ?? Infinity) <= lastCall; i++) if (isSuch(toolCalls[i]!)) return i;
  return null;
}

/** If the next edit fails too, not knowing the file was not the trouble. */
function readThatHelped(toolCalls: readonly ToolCall[], index: number, path: string): ToolCall | undefined {
  const read = soonAfter(toolCalls, index, ({ fact, result }) => result?.status === 'ok' && fact.reads.includes(path));
  if (read === null) return undefined;
  const retry = soonAfter(toolCalls, read, ({ fact }) => fact.writes.includes(path));
  return retry !== null && isFailedEdit(toolCalls[retry]!) ? undefined : toolCalls[read];
}

function blindEditsIn({ toolCalls, marks, contextPieces }: Thread): BlindEdit[] {
  const suspects = new Map<number, BlindEdit>();
  for (let index = 0; index < toolCalls.length; index++) {
    if (!isFailedEdit(toolCalls[index]!)) continue;
    const [path, ...more] = toolCalls[index]!.fact.writes;
    const read = path !== undefined && more.length === 0 && readThatHelped(toolCalls, index, path);
    if (read) suspects.set(index, { index, path, read });
  }
  if (suspects.size === 0) return [];
  const found: BlindEdit[] = [];
  const seen = new Set<string | null>();
  // A fork knows files that its own tool calls never touched.
  let knowsMore = contextPieces.some(({ inherited }) => inherited);
  let nextMark = 0;
  toolCalls.forEach((toolCall, index) => {
    const { fact, call } = toolCall;
    for (; nextMark < marks.length && marks[nextMark]!.afterCalls <= (call ?? -1); nextMark++) {
      const { kind, label } = marks[nextMark]!.fact;
      if (kind === 'file-given') seen.add(label);
      if (kind !== 'compaction') continue;
      seen.clear();
      knowsMore = false;
    }
    const suspect = suspects.get(index);
    if (suspect && !knowsMore && !seen.has(suspect.path)) found.push(suspect);
    for (const path of fact.reads) seen.add(path);
    for (const path of fact.searched) seen.add(path);
    if (toolCall.result?.status === 'ok') for (const path of fact.writes) seen.add(path);
  });
  return found;
}

/** The charges of these tool calls' arguments and results. */
function chargesOf({ contextPieces }: Thread, edits: readonly ToolCall[]): Map<ToolCall, Claim[]> {
  const claims = new Map(edits.map((edit): [ToolCall, Claim[]] => [edit, []]));
  contextPieces.forEach(({ toolCalls }, piece) =>
    toolCalls.forEach((toolCall, i) =>
      claims.get(toolCall)?.push({ of: 'piece', piece, share: sharesOf(toolCalls)[i]! }),
    ),
  );
  return claims;
}

export const blindEdit = defineDetector({
  kind: 'blind-edit',
  label: 'Edit before reading',
  needs: 'filesRead',
  detect({ thread }, session) {
    const found = blindEditsIn(thread);
    if (found.length === 0) return [];
    const charges = chargesOf(
      thread,
      found.map(({ index }) => thread.toolCalls[index]!),
    );
    return found.map(({ index, path, read }): Detection => {
      const edit = thread.toolCalls[index]!;
      const isAlone = [index - 1, index + 1].every((i) => thread.toolCalls[i]?.call !== edit.call);
      const name = shortPath(path, session);
      return {
        ...issuingCalls(thread, [edit]),
        ...(isAlone ? {} : { claims: charges.get(edit), tokens: null }),
        subject: name,
        message: `An edit of ${name} failed, and only then did the agent read the file.`,
        evidence: [...evidenceOf('Edit', edit), ...evidenceOf('Read that followed', read)],
        action: { type: 'open-file', label: 'Open the file', path },
        details: { file: path },
      };
    });
  },
});
