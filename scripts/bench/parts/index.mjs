import { firstStart, idle, live, views } from './editor.mjs';
import { history, tenTimes } from './history.mjs';
import { levers } from './savings.mjs';
import { shape, singleLog } from './shapes.mjs';
import { vsix } from './vsix.mjs';

/** Each takes the command's options, and returns rows of the table. They run in this order. */
export const PARTS = {
  history,
  'ten-times': tenTimes,
  'single-log': singleLog,
  'many-sessions': shape('many-sessions', '20,000 small sessions'),
  opencode: shape('opencode', 'A 2 GB OpenCode database'),
  'copilot-traces': shape('copilot-traces', 'A 2 GB Copilot Chat database'),
  'copilot-store': shape('copilot-store', 'A 2 GB Copilot CLI database'),
  'copilot-chat': shape('copilot-chat', 'A 16 MB Copilot Chat file'),
  'first-start': firstStart,
  views,
  levers,
  idle,
  live,
  vsix,
};
