// The logs that every stored format was made from.
import { AGENT_LOGS } from '../support/agent-logs.js';
import { ClaudeLog } from '../support/claude-log.js';
import { CodexLog } from '../support/codex-log.js';

export function writeLogs(home) {
  const log = new ClaudeLog('checkout')
    .prompt('Fix the checkout')
    .edit('/work/shop/a.js', 'one', 'two', { cacheWrite: 500 });
  for (let attempt = 0; attempt < 3; attempt++) log.bash('npm test', { exit: 1, cacheRead: 500 });
  log
    .compact()
    .call()
    .total({ 'claude-sonnet-4-6': { input: 9000, cacheRead: 1500, cacheWrite: 500, output: 600, usd: 0.04 } })
    .saveIn(home);
  log.fork('fork').prompt('Try again').call().saveIn(home);
  new ClaudeLog('checkout', { agentId: 'helper', isSidechain: true }).prompt().call().saveIn(home);
  new CodexLog(100).prompt('Add a feed').script('tools.exec_command({cmd: "ls"})').saveIn(home);
  for (const write of Object.values(AGENT_LOGS)) write(home, 'Répare le panier');
}
