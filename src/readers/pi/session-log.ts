import { idOf } from '../../io/hash';
import { measureAll } from '../../io/measure';
import type { FactSink } from '../../model/facts';
import { lineFormat } from '../shared/formats';
import { addText } from '../shared/messages';
import { addTitle, TitleRank } from '../shared/titles';
import { line as shape, originOf, type Line, State } from './line';
import { addSideCall, readMessage, textsOf } from './messages';
import { quote } from './quote';

const BOOKKEEPING = new Set(['model_change', 'label', 'custom']);

/** Files are named `<time>_<id>.jsonl`. A parent's path can be from another platform. */
const sessionOf = (file: string) => file.replace(/^.*[\\/]/, '').replace(/^[\dTZ-]+_|\.jsonl$/g, '');

function readHeader(line: Line, state: State, facts: FactSink): void {
  const origin = line.parentSession ?? line.branchedFrom;
  state.session = line.id ?? state.session;
  facts.session = state.session;
  state.cwd = line.cwd ?? null;
  state.effort = line.thinkingLevel ?? null;
  if (origin) {
    state.fork = { parent: sessionOf(origin), at: state.time };
    facts.add('about', { id: idOf('parent'), parent: state.fork.parent });
    // A parent whose log is gone takes its folder from here, and was over before this time.
    facts.time = 0;
  }
  facts.add('about', { id: idOf('place'), cwd: line.cwd });
  addTitle(facts, line.title, TitleRank.Agent);
}

function followTree({ id, parentId }: Line, state: State, facts: FactSink): void {
  if (id === undefined) return;
  if (state.leaf !== null && parentId !== state.leaf && originOf(state) === null)
    facts.add('mark', { id: idOf('rewind', id, state.time), kind: 'rewind' });
  state.leaf = id;
}

function read(line: Line, state: State, facts: FactSink): string | undefined {
  const { type = '(no type)', summary } = line;
  facts.session = state.session;
  state.time = line.timestamp ?? state.time;
  facts.time = state.time;
  if (type === 'session') return void readHeader(line, state, facts);
  followTree(line, state, facts);
  if (type === 'message') return line.message && readMessage(line.message, state, facts);

  // pi gives old entries new ids when it upgrades a file, so ids come from content.
  const id = idOf(type, state.time, summary?.hash ?? line.usage?.input ?? 0);
  switch (type) {
    case 'compaction':
    case 'branch_summary':
      addSideCall(id, line, type === 'compaction' ? 'compaction' : 'side', state, facts);
      if (type === 'compaction') facts.add('mark', { id, kind: 'compaction', amount: line.tokensBefore });
      return summary && void addText(facts, id, 'summary', summary);
    case 'usage':
      return void addSideCall(id, line, 'side', state, facts);
    case 'custom_message':
      return void addText(facts, id, 'instructions', measureAll(textsOf(line.content)));
    case 'context_edit':
      return void facts.add('mark', { id, kind: 'prune' });
    case 'session_info':
      return void addTitle(facts, line.name, TitleRank.User);
    case 'thinking_level_change':
      state.effort = line.thinkingLevel ?? null;
      return undefined;
    default:
      return BOOKKEEPING.has(type) ? undefined : type;
  }
}

export const sessionLog = lineFormat({ shape, start: (file) => new State(sessionOf(file)), read, quote });
