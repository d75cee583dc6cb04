import { firstStart, idle, live, views } from './editor.mjs';
import { history, tenTimes } from './history.mjs';
import { levers } from './savings.mjs';
import { manySessions, shape, singleLog } from './shapes.mjs';
import { team } from './team.mjs';
import { vsix } from './vsix.mjs';
import { appends, threeWindows } from './writes.mjs';

/** Each takes the command's options, and returns rows of the table. They run in this order. */
export const PARTS = {
  history,
  'ten-times': tenTimes,
  'single-log': singleLog,
  'many-sessions': manySessions,
  opencode: shape('opencode', 'A 2 GB OpenCode database'),
  'copilot-traces': shape('copilot-traces', 'A 2 GB Copilot Chat database'),
  'copilot-store': shape('copilot-store', 'A 2 GB Copilot CLI database'),
  'copilot-chat': shape('copilot-chat', 'A 16 MB Copilot Chat file'),
  appends,
  'three-windows': threeWindows,
  'first-start': firstStart,
  views,
  levers,
  team,
  idle,
  live,
  vsix,
};
