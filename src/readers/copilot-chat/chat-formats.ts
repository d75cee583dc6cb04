// The two forms of a saved chat. Both are read whole: any operation can change any earlier turn.
import { basename, extname } from 'node:path';
import { idOf } from '../../io/hash';
import type { FactSink } from '../../model/facts';
import type { Format } from '../reader';
import { documentFormat, quoteSafely, ReadProblems } from '../shared/formats';
import { addTitle, TitleRank } from '../shared/titles';
import { itemsOf, STEPS_PER_TURN, type Chat, type ChatRequest } from './chat';
import { quoteChat } from './quote';
import { replay } from './replay';
import { addRequest } from './request';
import { pathIn, workspaceOf } from './workspace';

/** The Agent Host's participant, on this machine or another. */
const HOSTED = /^(?:agent-host|remote-.+)-copilotcli$/;

/** Who ran a turn. The Agent Host runs Copilot CLI, and other extensions' participants share these files too. */
function agentOf({ agent }: ChatRequest): string | undefined {
  const participant = agent?.id?.toLowerCase() ?? 'github.copilot';
  if (participant.startsWith('github.copilot')) return 'copilot-chat';
  return HOSTED.test(participant) ? 'copilot-cli' : undefined;
}

/** Returns how many requests were malformed. */
function addChat(chat: Chat | null, path: string, facts: FactSink): number {
  if (!Array.isArray(chat?.requests)) throw new Error('It is not a saved chat.');
  const requests = itemsOf(chat.requests);
  // An exported chat has no id of its own.
  facts.session = String(chat.sessionId ?? requests[0]?.result?.metadata?.sessionId ?? basename(path, extname(path)));
  facts.time = chat.creationDate ?? 0;
  const cwd = pathIn(chat.workingDirectory) ?? workspaceOf(path);
  const described = new Set<string>();
  const problems = new ReadProblems();
  for (const [turn, request] of requests.entries()) {
    problems.attempt(() => {
      const agent = agentOf(request);
      if (!agent) return;
      const startedAt = request.timestamp ?? facts.time;
      if (!Number.isFinite(startedAt)) throw new Error('Its time is no number.');
      facts.agent = agent;
      facts.time = startedAt;
      facts.thread = '';
      facts.position = turn * STEPS_PER_TURN;
      if (!described.has(agent)) {
        facts.add('about', { id: idOf('place'), cwd });
        if (typeof chat.customTitle === 'string') addTitle(facts, chat.customTitle, TitleRank.Agent);
        addTitle(facts, request.message?.text, TitleRank.Prompt);
        described.add(agent);
      }
      // The CLI's own logs know a turn by this id, and count in its place.
      if (agent === 'copilot-cli' && request.requestId) facts.link(idOf(request.requestId));
      addRequest(facts, request, cwd);
    });
  }
  return problems.skipped;
}

export const sessionDocument = documentFormat({ read: addChat, quote: quoteChat });

export const operationLog: Format = {
  read(path, _, facts) {
    const { chat, skipped, unknown } = replay(path);
    return { cursor: null, fromStart: true, skipped: skipped + addChat(chat, path, facts), unknown };
  },
  quote(path, positions) {
    const { chat } = replay(path);
    return positions.map((position) => quoteSafely(() => quoteChat(chat, position)));
  },
};
