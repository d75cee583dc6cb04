import { dotted, plainLine } from '../../format/text';
import { formatTitle } from '../../format/units';
import { patternOf, splitAtMatches } from '../../model/phrase';
import type { Match } from '../../queries/search';
import { formatMatchPlace, formatSearchCount, formatSearchGaps, searching } from '../../reports/search';
import type { SearchState } from '../../reports/search';
import { answering, csvOf, type Context, type Output, type Register } from '../command';
import type { GlobalOptions } from '../options';
import { bold, dim, footnote, page } from '../table';
import { shortId } from './sessions';

const MOST_SHOWN = 20;
const FIELDS = ['sessionId', 'agent', 'project', 'title', 'turn', 'time', 'foundIn', 'excerpt'] as const;

function matchText(match: Match, pattern: RegExp): string {
  const heading = plainLine(dotted(shortId(match.sessionId), formatMatchPlace(match), formatTitle(match)));
  const parts = splitAtMatches(match.excerpt, pattern).map(plainLine);
  return `${dim(heading)}\n  ${parts.map((part, i) => (i % 2 === 1 ? bold(part) : part)).join('')}\n\n`;
}

/** Prints the newest matches as they come, and reads no further than it takes to find them. */
async function printNewest(states: AsyncIterable<SearchState>, pattern: RegExp): Promise<void> {
  let shown = 0;
  let note = '';
  for await (const state of states) {
    for (const match of state.matches.slice(shown, MOST_SHOWN)) process.stdout.write(matchText(match, pattern));
    shown = state.matches.length;
    const count =
      shown > MOST_SHOWN ? `These are the newest ${MOST_SHOWN}. --json gives all.` : formatSearchCount(state);
    note = footnote(count, formatSearchGaps(state));
    if (shown > MOST_SHOWN) break;
  }
  process.stdout.write(page(note));
}

async function everyMatch(states: AsyncIterable<SearchState>): Promise<Output> {
  let last!: SearchState;
  for await (const state of states) last = state;
  const matches = last.matches.map(({ sessionId, agent, project, title, turn, time, foundIn, excerpt }) => {
    return { sessionId, agent, project, title, turn, time: new Date(time).toISOString(), foundIn, excerpt };
  });
  const { sessionsWithoutLog, unreadableLogs } = last;
  return { json: { matches, sessionsWithoutLog, unreadableLogs }, csv: csvOf(FIELDS, matches), text: () => '' };
}

function search({ ask, filter }: Context, { json, csv }: GlobalOptions, ...words: (string | undefined)[]) {
  const text = words.flat().join(' ');
  const states = searching(ask, { text, filter });
  return json || csv ? everyMatch(states) : printNewest(states, patternOf(text));
}

export const searchCommand: Register = (program) =>
  program
    .command('search')
    .argument('<text...>', 'words, in their order and in any case')
    .description('find words in prompts, replies and commands, newest first')
    .action(answering(search, { totalsOnly: true }));
