import { RequestError } from '../../model/request-error';
import { forgetDetail, forgetOutcome, forgetQuestion, forgetRequest } from '../../reports/forget';
import { answering, type Register } from '../command';

async function isConfirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) throw new RequestError('Nothing was forgotten. Add --yes to confirm.');
  const terminal = (await import('node:readline/promises')).createInterface({
    input: process.stdin,
    output: process.stderr,
  });
  return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `).finally(() => terminal.close())).trim());
}

export const forgetCommand: Register = (program) =>
  program
    .command('forget')
    .description('remove a session, or those that the filters choose, from history for good')
    .argument('[session]', "a session's id, or its first characters")
    .option('--import <person>', "remove this person's imports instead, which can be imported again")
    .option('--yes', 'do not ask first')
    .action(
      answering(async ({ ask, filter }, { yes, import: importOf }: { yes?: boolean; import?: string }, session) => {
        const plan = await ask('planForget', { session, filter, importOf });
        const { sessions } = plan;
        if (sessions.length > 0) console.error(`${forgetDetail(plan)}\n`);
        const goes = sessions.length > 0 && (yes || (await isConfirmed(forgetQuestion(plan))));
        const answer = goes ? await ask('forget', forgetRequest(plan)) : { forgotten: 0 };
        return { json: answer, text: () => `${forgetOutcome(plan, answer.forgotten)}\n` };
      }),
    );
