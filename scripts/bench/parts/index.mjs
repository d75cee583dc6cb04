import { installTrino } from '../../trino.mjs';
import { input, INPUT_NAMES } from '../inputs/index.mjs';
import { rivalsIn } from '../rivals.mjs';
import { firstStart, idle, live, views } from './editor.mjs';
import { history, tenCopies, tenTimes } from './history.mjs';
import { levers } from './savings.mjs';
import { manySessions, shape, singleLog } from './shapes.mjs';
import { share } from './share.mjs';
import { team, teamStore } from './team.mjs';
import { companyFolder, trino } from './trino.mjs';
import { vsix } from './vsix.mjs';
import { appends, threeWindows } from './writes.mjs';

/** Each takes the command's options, and returns rows of the table. They run in this order. */
export const PARTS = {
  history,
  'ten-times': tenTimes,
  'single-log': singleLog,
  'many-sessions': manySessions,
  opencode: shape('opencode', 'A 2 GB OpenCode database'),
  'copilot-chat': shape('copilot-chat', 'A 16 MB Copilot Chat file'),
  appends,
  'three-windows': threeWindows,
  'first-start': firstStart,
  views,
  levers,
  team,
  trino,
  share,
  idle,
  live,
  vsix,
};

/** Installs and writes all that is kept between runs. Unlike a measurement, this needs no idle machine. */
export async function prepare(options) {
  await rivalsIn();
  for (const name of INPUT_NAMES) input(name, options.scale);
  tenCopies(options);
  teamStore(options);
  companyFolder(options);
  installTrino();
}
