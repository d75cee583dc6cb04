import { compareText, entryOf } from '../model/collections';
import type { Id, PieceKind } from '../model/facts';
import {
  fileOf,
  modelOf,
  segmentOf,
  UNKNOWN_MODEL,
  type ContextPiece,
  type Session,
  type Thread,
  type Call,
} from '../model/session';
import { relativeTo } from '../model/paths';
import { contextTokens } from '../model/tokens';
import { skillName } from './attribution/standing';
import { nearestCall } from './usage';

export interface ContextRow {
  readonly kind: PieceKind;
  /** A tool's name, an instruction file's path within its project, or another kind of instructions in parentheses. */
  readonly source: string;
  count: number;
  bytes: number;
}

const INSTRUCTIONS = {
  system: '(system prompt)',
  tools: '(tool definitions)',
  file: '(unnamed files)',
  skill: '(skills)',
  listing: '(lists of skills, tools and agents)',
  other: '(reminders and other additions)',
};

/** The timeline and the receipt show these as the baseline, apart from other instructions. */
export const isBaselineRow = ({ kind, source }: ContextRow): boolean =>
  kind === 'instructions' && (source === INSTRUCTIONS.system || source === INSTRUCTIONS.tools);

export const isFileRow = ({ kind, source }: ContextRow): boolean => kind === 'instructions' && !/^\(.*\)$/.test(source);

function sourceOf(piece: ContextPiece, { project }: Session): string {
  const { kind, toolName, part, label } = piece;
  if (kind !== 'instructions') return toolName;
  const file = fileOf(piece);
  if (file) return relativeTo(file, project);
  if (part === 'skill' && label) return `(skill ${skillName(label)})`;
  return INSTRUCTIONS[part ?? 'other'];
}

/** Whether something within a session counts. */
export type Includes = (time: number, model: string, branch: string | null, segment: Id) => boolean;

/** Adds up pieces, or the rows of other tables, per kind and source. */
export class ContextTable {
  private readonly byKind = new Map<PieceKind, Map<string, ContextRow>>();

  add(kind: PieceKind, source: string, count: number, bytes: number): void {
    const bySource = entryOf(this.byKind, kind, () => new Map<string, ContextRow>());
    const row = entryOf(bySource, source, () => ({ kind, source, count: 0, bytes: 0 }));
    row.count += count;
    row.bytes += bytes;
  }

  rows(): ContextRow[] {
    const all = [...this.byKind.values()].flatMap((bySource) => [...bySource.values()]);
    return all.sort((a, b) => compareText(a.kind, b.kind) || compareText(a.source, b.source));
  }
}

function isIncluded(contextPiece: ContextPiece, thread: Thread, session: Session, includes: Includes): boolean {
  const call = nearestCall(thread, contextPiece.call ?? contextPiece.seenBy);
  const time = Math.max(contextPiece.at.time, session.startedAt);
  return includes(time, call ? modelOf(call) : UNKNOWN_MODEL, call?.fact.branch ?? session.branch, segmentOf(call));
}

export function contextOf(session: Session, includes?: Includes): ContextRow[] {
  const table = new ContextTable();
  for (const thread of session.threads) {
    thread.contextPieces.forEach((contextPiece) => {
      if (!includes || isIncluded(contextPiece, thread, session, includes))
        table.add(contextPiece.kind, sourceOf(contextPiece, session), 1, contextPiece.bytes);
    });
  }
  return table.rows();
}

/** A context above the catalog's window shows that its model ran with a larger one, of unknown size. */
export function modelsWithUnknownWindow(calls: readonly Call[]): Set<string> {
  const beyond = calls.filter(
    ({ fact, window }) => fact.purpose === null && contextTokens(fact) > (window ?? Infinity),
  );
  return new Set(beyond.map(modelOf));
}
