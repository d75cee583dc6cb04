// Groups a session's charges into a receipt.
import { relativeTo } from '../../model/paths';
import { fileOf, type ContextPiece, type Session, type Spend, type ToolCall } from '../../model/session';
import { plus, sumOf } from '../../model/tokens';
import { leadThread, leadTurnsOf } from '../quality/work';
import { sharesOf } from './estimates';
import { ledgersOf, type Ledger } from './ledger';
import { originsOf, subagentName } from './lineage';
import { eachOverhead } from './overheads';
import { perGrouping, SOURCES, CostsBySource, type Receipt } from './receipt';
import { skillName } from './standing';

/** Less than this is what floating point leaves over. */
const DUST_USD = 1e-12;

const SOURCE_OF_KIND: Partial<Record<ContextPiece['kind'], string>> = {
  instructions: SOURCES.instructions,
  user: SOURCES.prompts,
  image: SOURCES.prompts,
  assistant: SOURCES.replies,
  reasoning: SOURCES.reasoning,
  summary: SOURCES.compaction,
};

class ReceiptBuilder {
  readonly costsBy = perGrouping(() => new CostsBySource());
  /** By absolute path, so that each is shortened once. */
  private readonly files = new CostsBySource();
  private readonly started = new Map<ToolCall | null, string>();
  private costUsd: number | null = null;
  private hasUnpriced = false;

  constructor(
    private readonly session: Session,
    private readonly includes: (spend: Spend) => boolean,
  ) {
    for (const [{ calls }, { top, toolCall }] of originsOf(session)) {
      const usd = this.costOf(calls);
      if (usd !== null) this.costsBy.subagent.add(subagentName(top), usd);
      this.started.set(toolCall, subagentName(top));
    }
    this.addTurns();
    for (const spend of session.side) if (this.counts(spend)) this.costsBy.tool.add(SOURCES.side, spend.costUsd);
  }

  addThread(ledger: Ledger): void {
    const { thread } = ledger;
    const counted = thread.calls.map((call) => this.counts(call));
    if (!this.session.agent.capabilities.toolsTiedToCalls) return;
    const entryAndCarryOf = ledger.entryAndCarryByPiece((call) => counted[call]!);
    eachOverhead(ledger, counted, entryAndCarryOf, (source, usd) => {
      if (usd > DUST_USD) this.costsBy.tool.add(source, usd);
    });
    thread.contextPieces.forEach((contextPiece, piece) => {
      const usd =
        entryAndCarryOf(piece) +
        (contextPiece.call !== null && counted[contextPiece.call] ? ledger.outputUsd(piece) : 0);
      if (usd > DUST_USD) this.addPiece(contextPiece, usd);
    });
  }

  receipt(): Receipt {
    for (const { source, costUsd } of this.files.mostExpensiveFirst())
      this.costsBy.file.add(relativeTo(source, this.session.project), costUsd);
    const isTied = this.session.agent.capabilities.toolsTiedToCalls;
    return perGrouping((by) => {
      const costs = this.costsBy[by];
      const rest = (this.costUsd ?? 0) - costs.usd;
      if (rest > DUST_USD * 1000 || this.costUsd === 0)
        costs.add(by === 'tool' || !isTied ? SOURCES.unattributed : SOURCES.other, Math.max(0, rest));
      if (this.hasUnpriced) costs.add(SOURCES.unpriced, null);
      return costs.mostExpensiveFirst();
    });
  }

  private addTurns(): void {
    const lead = leadThread(this.session);
    const costs = lead.turns.map((): number | null => null);
    for (const thread of this.session.threads) {
      const owners = leadTurnsOf(thread, lead);
      thread.calls.forEach((call) => {
        const turn = owners[call.turn]!;
        if (this.includes(call)) costs[turn] = plus(costs[turn]!, call.costUsd);
      });
    }
    for (const [turn, usd] of costs.entries()) if (usd !== null) this.costsBy.turn.add(`Turn ${turn + 1}`, usd);
  }

  private counts(spend: Spend): boolean {
    if (!this.includes(spend)) return false;
    this.costUsd = plus(this.costUsd, spend.costUsd);
    this.hasUnpriced ||= spend.costUsd === null;
    return spend.costUsd !== null;
  }

  private costOf(calls: readonly Spend[]): number | null {
    return sumOf(calls, (call) => (this.includes(call) ? call.costUsd : null));
  }

  private addPiece(piece: ContextPiece, usd: number): void {
    const { toolCalls, kind, toolName, part, label, inherited } = piece;
    const file = fileOf(piece);
    if (file !== null && toolCalls.length === 0) this.files.add(file, usd);
    if (toolCalls.length === 1) return this.addToolCall(toolCalls[0]!, usd);
    if (toolCalls.length > 1) {
      return sharesOf(toolCalls).forEach((share, i) => this.addToolCall(toolCalls[i]!, usd * share));
    }
    if (part === 'skill' && label !== null) this.costsBy.skill.add(skillName(label), usd);
    this.costsBy.tool.add(inherited ? SOURCES.inherited : (SOURCE_OF_KIND[kind] ?? toolName), usd);
  }

  private addToolCall(toolCall: ToolCall, usd: number): void {
    if (usd === 0) return;
    const { name, role, verb, subject, reads, writes } = toolCall.fact;
    const { tool, command, mcp, skill, subagent } = this.costsBy;
    tool.add(name, usd);
    if (verb !== null) command.add(verb, usd);
    if (role === 'mcp') mcp.add(subject ?? name, usd);
    if (role === 'skill') skill.add(subject ?? name, usd);
    const started = this.started.size > 0 ? this.started.get(toolCall) : undefined;
    if (started !== undefined) subagent.add(started, usd);
    const paths = writes.length === 0 ? reads : reads.length === 0 ? writes : [...new Set([...reads, ...writes])];
    for (const path of paths) this.files.add(path, usd / paths.length);
  }
}

/** Where each of a session's dollars went. With `includes`, only those of the calls that it lets through. */
export function attributionOf(
  session: Session,
  includes: (spend: Spend) => boolean = () => true,
  ledgers: readonly Ledger[] = ledgersOf(session),
): Receipt {
  const builder = new ReceiptBuilder(session, includes);
  for (const ledger of ledgers) builder.addThread(ledger);
  return builder.receipt();
}
