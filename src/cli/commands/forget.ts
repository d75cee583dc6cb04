import { writeRound } from '../../engine/sharing';
import { forgetDetail, forgetOutcome, forgetQuestion, forgetRequest } from '../../reports/forget';
import { answering, isConfirmed, type Register } from '../command';
import { printProblems } from './share';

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
        const goes =
          sessions.length > 0 && (yes || (await isConfirmed(forgetQuestion(plan), 'Nothing was forgotten.')));
        const answer = goes ? await ask('forget', forgetRequest(plan)) : { forgotten: 0 };
        if (goes) printProblems(await writeRound(ask));
        return { json: answer, text: () => `${forgetOutcome(plan, answer.forgotten)}\n` };
      }),
    );
