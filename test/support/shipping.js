import { ClaudeLog, START } from './claude-log.js';

export const urlOf = (number, repository = 'Acme/shop') => `https://github.com/${repository}/pull/${number}`;

/** A Claude Code log that commits and opens pull requests. Each of its calls costs $0.03 for each of its `units`. */
export class ShippingLog extends ClaudeLog {
  constructor(id, { hour = 0, ...options } = {}) {
    super(id, { time: START + hour * 3_600_000, ...options });
  }

  call({ units = 1, ...options } = {}) {
    return super.call({ input: units * 10_000, output: 0, ...options });
  }

  on(gitBranch) {
    this.common.gitBranch = gitBranch;
    return this;
  }

  turn(units, text) {
    return this.prompt(text).call({ units });
  }

  commit(hash = '1a2b3c4', branch = this.common.gitBranch, options = '') {
    return this.bash(`git commit ${options} -m x`, { result: `[${branch} ${hash}] x` });
  }

  open(number, options = '') {
    return this.bash(`gh pr create ${options}`, { result: urlOf(number) });
  }

  link(prNumber, prUrl = urlOf(prNumber)) {
    this.records.push({ type: 'pr-link', sessionId: this.id, prNumber, prUrl, prRepository: 'Acme/shop' });
    return this;
  }
}
