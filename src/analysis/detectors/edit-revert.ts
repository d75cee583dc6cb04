import { entryOf } from '../../model/collections';
import type { FileChange, Hash } from '../../model/facts';
import type { Thread, ToolCall } from '../../model/session';
import { evidenceAt, issuingCalls, shortPath, defineDetector } from './detector';

/** A text that a file once had, and the edit that took it away. */
interface PastState {
  readonly whole: Hash | null;
  /** Running sums of the changes that led to it. */
  readonly place: Hash;
  readonly edit: ToolCall;
  readonly step: number;
}

/** Follows one file from edit to edit. */
class FileHistory {
  private byWhole = new Map<Hash, PastState>();
  private byLines = new Map<Hash, PastState>();
  private whole: Hash | null = null;
  private lines = 0;
  private place = 0;
  private step = 0;
  private lastUnplacedStep = -1;

  /** Returns the edit that this one undoes, if it returns the file to an earlier state. */
  apply(change: FileChange, edit: ToolCall): ToolCall | undefined {
    const before = change.before ?? this.whole;
    if (change.after !== null && change.after === before) return undefined;
    const leaving = { whole: before, place: this.place, edit, step: this.step };
    this.whole = change.after;
    if (before !== null) this.byWhole.set(before, leaving);
    // Without changed lines the sums can't be carried on, and a mere reordering leaves them as they were.
    if (!change.lines) this.byLines.clear();
    else this.byLines.set(this.lines, leaving);
    this.lines = (this.lines + (change.lines ?? 0)) | 0;
    this.place = (this.place + (change.place ?? 0)) | 0;
    if (change.place === null) this.lastUnplacedStep = this.step;
    this.step++;

    const earlier = (change.after === null ? undefined : this.byWhole.get(change.after)) ?? this.stateWithSameLines();
    if (earlier) for (const states of [this.byWhole, this.byLines]) states.clear();
    return earlier?.edit;
  }

  private stateWithSameLines(): PastState | undefined {
    const state = this.byLines.get(this.lines);
    if (!state || (state.whole !== null && this.whole !== null)) return undefined;
    const moved = this.lastUnplacedStep < state.step && state.place !== this.place;
    return moved ? undefined : state;
  }
}

/** Only those within a turn. After a new prompt, the user has asked for the revert or changed the task. */
export function revertsIn(thread: Thread) {
  const histories = new Map<string, FileHistory>();
  const reverts: { path: string; first: ToolCall; reverting: ToolCall }[] = [];
  for (const edit of thread.toolCalls) {
    for (const change of edit.changes) {
      const first = entryOf(histories, change.path, () => new FileHistory()).apply(change, edit);
      if (first && first !== edit && first.turn === edit.turn)
        reverts.push({ path: change.path, first, reverting: edit });
    }
  }
  return reverts;
}

export const editRevert = defineDetector({
  kind: 'edit-revert',
  label: 'Reverted edit',
  detect: ({ thread }, session) =>
    revertsIn(thread).map(({ path, first, reverting }) => {
      const name = shortPath(path, session);
      const evidence = [evidenceAt('First edit', first.fact), evidenceAt('Reverting edit', reverting.fact)];
      return {
        subject: name,
        ...issuingCalls(thread, [first, reverting]),
        message: `${name} was edited and then changed back.`,
        evidence,
        action: { type: 'open-file', label: 'Open the file', path },
        // Trying something and taking it back is ordinary work, such as a line of logging while debugging.
        isActionable: false,
        details: { file: path, firstEdit: evidence[0], revertingEdit: evidence[1] },
      };
    }),
});
