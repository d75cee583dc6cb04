import { ClaudeLog } from '../../../support/claude-log.js';
import { scratchHome } from '../../../support/home.js';

export const MINUTE = 60_000;

let edits = 0;

/** A log with words for the steps that quality depends on. */
export class Story extends ClaudeLog {
  /** An edit that no other one undoes. */
  change(file = 'src/a.ts', options) {
    return this.edit(file, `old ${++edits}`, `new ${edits}`, options);
  }

  green(command = 'npm test') {
    return this.bash(command);
  }

  red(command = 'npm test') {
    return this.bash(command, { exit: 1 });
  }

  read(times = 1) {
    for (let i = 0; i < times; i++) this.tool('Read', { file_path: `src/${this.records.length}.ts` });
    return this;
  }

  reply(text = 'Done.', options) {
    return this.call({ text, ...options });
  }

  stop(reason) {
    this.records.at(-1).message.stop_reason = reason;
    return this;
  }

  interrupt() {
    return this.prompt('[Request interrupted by user]');
  }

  apiError(fields = { isApiErrorMessage: true }) {
    const message = { model: '<synthetic>', content: [{ type: 'text', text: 'API Error: 529 Overloaded' }] };
    return this.line('assistant', { message, ...fields });
  }
}

export const asked = (text) => new Story().prompt(text);

/** The diagnosis of the first log, some time after its last record. */
export function diagnose(logs, idleMs = 60 * MINUTE) {
  const home = scratchHome();
  const [main] = [logs].flat().map((log) => log.saveIn(home));
  return home.ask('diagnose', { session: main.key }, { now: main.time + idleMs });
}
