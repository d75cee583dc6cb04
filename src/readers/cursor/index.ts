import path from 'node:path';
import { NO_CAPABILITY } from '../../model/capabilities';
import type { Parser, Reader } from '../reader';
import { plainPrompt, slashCommand } from '../shared/recipes';

const NO_COUNTS =
  "Cursor's transcripts hold no token counts, models or times, so its own chats are not counted: see your usage at cursor.com/dashboard. Other agents that run inside Cursor are counted as usual.";

/** Transcripts are found, and never opened, so that `doctor` can say why Cursor is in no total. */
const parser: Parser = {
  formats: { transcript: { read: () => ({ cursor: null, fromStart: true, skipped: 0, unknown: {} }) } },
  advise: ({ sources }) => (sources.length > 0 ? [NO_COUNTS] : []),
};

export const cursor: Reader = {
  id: 'cursor',
  name: 'Cursor',
  version: 3,
  capabilities: NO_CAPABILITY,
  instructionsFile: null,
  compactCommand: null,
  resumeCommand: null,
  recipes: { reusable: slashCommand('.cursor/commands/*.md', plainPrompt) },
  roots: (home) => [
    {
      path: path.join(home.path, '.cursor', 'projects'),
      enters: (names) => names.length === 1 || (names.length <= 3 && names[1] === 'agent-transcripts'),
      formatOf: (names) => (names.length > 2 && /\.(?:jsonl|txt)$/.test(names.at(-1)!) ? 'transcript' : undefined),
    },
  ],
  load: () => Promise.resolve(parser),
};
