import { doctorText } from '../../reports/doctor';
import { csvOf, answering, type Register } from '../command';

const FIELDS = ['id', 'sources', 'sessions', 'skippedLines', 'failedSources'] as const;

export const doctorCommand: Register = (program) =>
  program
    .command('doctor')
    .description('what was found, skipped and missed')
    .option('--anonymous', 'leave out all paths and names, for a bug report')
    .action(
      answering(async ({ ask, filter }, { anonymous }: { anonymous?: boolean }) => {
        const all = await ask('doctor', { anonymous });
        const report = { ...all, agents: all.agents.filter(({ id }) => id === (filter.agent ?? id)) };
        return {
          json: report,
          csv: csvOf(FIELDS, report.agents),
          text: () => doctorText(report),
        };
      }),
    );
