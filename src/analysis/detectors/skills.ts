import { formatTokens, plural } from '../../format/units';
import { entryOf } from '../../model/collections';
import type { Hash } from '../../model/facts';
import type { Action } from '../../model/finding';
import { isAbsolute, resolvePath } from '../../model/paths';
import type { ContextPiece, Session, Thread } from '../../model/session';
import type { Ledger } from '../attribution/ledger';
import { skillName } from '../attribution/standing';
import type { PieceIndex } from '../attribution/stretch';
import { atCall, evidenceAt, instructionAction, defineDetector, type Detection } from './detector';

const FEWEST_RELOADED_TOKENS = 250;
const FEWEST_PINNED_TOKENS = 2000;
const FEWEST_PINNED_CALLS = 10;

interface Load {
  readonly piece: PieceIndex;
  readonly contextPiece: ContextPiece;
  /** The skill's name or folder. */
  readonly label: string;
}

/** A skill's text comes as instructions, or as the result of the tool that loads it. */
function loadsIn(ledger: Ledger, fewestTokens: number): Load[] {
  const loads: Load[] = [];
  for (const piece of ledger.piecesOfAtLeast(fewestTokens)) {
    const contextPiece = ledger.contextPieceOf(piece)!;
    const tool = contextPiece.kind === 'tool_result' ? contextPiece.toolCalls[0]?.fact : undefined;
    const label = contextPiece.part === 'skill' ? contextPiece.label : tool?.role === 'skill' ? tool.subject : null;
    if (label !== null) loads.push({ piece, contextPiece, label });
  }
  return loads;
}

const openOr = (label: string, session: Session, line: string): Action =>
  isAbsolute(label)
    ? {
        type: 'open-file',
        label: 'Open the skill',
        path: `${resolvePath(label).replace(/\/skill\.md$/i, '')}/SKILL.md`,
      }
    : instructionAction(session, line);

/** The user typed its command, or the agent sent it along with a prompt. Either way the model had no say in it. */
function isAskedFor({ calls, turns }: Thread, { contextPiece: { seenBy, turn }, label }: Load): boolean {
  const command = turns[turn]?.prompt?.command;
  return calls[seenBy - 1]?.turn !== turn || command?.replace(/^[/$]/, '') === skillName(label);
}

export const skillReload = defineDetector({
  kind: 'skill-reload',
  label: 'Reloaded skill',
  needs: 'toolsTiedToCalls',
  detect(ledger, session) {
    const latest = new Map<Hash | null, Load>();
    const reloads = new Map<string, { first: Load; again: Load[] }>();
    for (const load of loadsIn(ledger, FEWEST_RELOADED_TOKENS)) {
      const { hash, seenBy } = load.contextPiece;
      const first = hash === null ? undefined : latest.get(hash);
      latest.set(hash, load);
      if (first && ledger.holds(first.piece, seenBy) && !isAskedFor(ledger.thread, load))
        entryOf(reloads, load.label, () => ({ first, again: [] })).again.push(load);
    }
    return [...reloads].map(([label, { first, again }]): Detection => {
      const last = again.at(-1)!.contextPiece;
      const skill = skillName(label);
      return {
        subject: skill,
        cause: skill,
        ...atCall(ledger.thread, Math.min(last.seenBy, ledger.thread.calls.length - 1)),
        message: `The ${skill} skill was loaded ${plural(again.length, 'more time')} while it was still in the context.`,
        tokens: Math.round(again.reduce((sum, { piece }) => sum + ledger.entered[piece]!, 0)),
        claims: again.map(({ piece }) => ({ of: 'piece', piece, share: 1 })),
        evidence: [evidenceAt('First load', first.contextPiece.at), evidenceAt('Last load', last.at)],
        action: openOr(label, session, "Don't load a skill again while its text is still in the conversation."),
        // In a later turn, the prompt may well have asked for it in plain words.
        isActionable: last.turn === first.contextPiece.turn,
        details: { skill, reloads: again.length },
      };
    });
  },
});

export const skillPinned = defineDetector({
  kind: 'skill-pinned',
  label: 'Pinned skill',
  needs: 'toolsTiedToCalls',
  detect(ledger, session) {
    // Only a log that names what was pruned shows what was spared.
    const prunes = ledger.thread.marks.filter(({ fact }) => fact.kind === 'prune' && fact.target !== null);
    if (prunes.length === 0) return [];
    return loadsIn(ledger, FEWEST_PINNED_TOKENS).flatMap(({ piece, contextPiece, label }): Detection | [] => {
      const prune = prunes.find(({ afterCalls }) => afterCalls > contextPiece.seenBy);
      const call = (prune?.afterCalls ?? Infinity) + FEWEST_PINNED_CALLS - 1;
      if (!prune || !ledger.holds(piece, call)) return [];
      const skill = skillName(label);
      const tokens = Math.round(ledger.entered[piece]!);
      return {
        subject: skill,
        cause: skill,
        ...atCall(ledger.thread, call),
        message: `The ${skill} skill kept its ${formatTokens(tokens)} tokens in the context after older results were pruned.`,
        tokens,
        shownUsd: ledger.entryAndCarryUsd(piece, prune.afterCalls),
        evidence: [evidenceAt('Skill', contextPiece.at), evidenceAt('Prune', prune.fact)],
        action: openOr(label, session, `Use the ${skill} skill in a subagent, so that its text leaves with it.`),
        details: { skill },
      };
    });
  },
});
