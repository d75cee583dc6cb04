import { InvalidArgumentError, Option } from 'commander';
import { FINDING_KINDS, formatFindingKind, isFindingKind, type FindingKind } from '../../analysis/detectors';
import { formatCost, gapsCaveat, plural } from '../../format/units';
import type { Cost } from '../../model/cost';
import type { FindingView } from '../../queries/findings';
import { answering, type Register } from '../command';
import { bold, COST_COLUMN, dim, page, table, textColumn, type Column } from '../table';
import { shortId } from './sessions';

const ALIASES = new Map([
  ['retries', 'retry-loop'],
  ['failures', 'failure-run'],
  ['compaction', 'compaction-loss'],
  ['reverts', 'edit-revert'],
]);

function kindNamed(name: string): FindingKind {
  const kind = ALIASES.get(name) ?? name;
  if (!isFindingKind(kind)) throw new InvalidArgumentError(`"${kind}" is not one of ${FINDING_KINDS.join(', ')}.`);
  return kind;
}

const kindsIn = (list: string) => list.split(',').map((name) => kindNamed(name.trim()));

const COLUMNS: Column<FindingView>[] = [
  COST_COLUMN,
  textColumn('Kind', ({ kind }) => formatFindingKind(kind)),
  textColumn('Session', ({ sessionId }) => shortId(sessionId)),
  textColumn('What happened', ({ message }) => message, 160),
];

const FIELDS = [
  'kind',
  'category',
  'agent',
  'sessionId',
  'project',
  'severity',
  'subject',
  'message',
  'tokens',
  'costUsd',
  'wasteUsd',
] as const;

function wasteText(findings: readonly FindingView[], waste: Cost): string {
  if (findings.length === 0) return 'No findings in this selection.\n';
  const wasted = findings.filter(({ category }) => category === 'waste');
  const advice = findings.filter(({ category }) => category === 'advice');
  return page(
    wasted.length > 0 && table(COLUMNS, wasted),
    bold(`${formatCost(waste)} of waste in ${plural(wasted.length, 'finding')}, each dollar counted once.`),
    gapsCaveat(waste),
    advice.length > 0 && `${bold('Advice')} ${dim('shows what something cost, which is not what you would save.')}`,
    advice.length > 0 && table(COLUMNS, advice),
  );
}

export const wasteCommand: Register = (program) =>
  program
    .command('waste')
    .description('findings, most expensive first')
    .option('--kinds <kinds>', 'only these kinds of finding, separated by commas', kindsIn)
    .addOption(new Option('--patterns <kinds>', 'the same as --kinds').argParser(kindsIn).conflicts('kinds'))
    .action(
      answering(async ({ ask, filter }, { kinds, patterns }: { kinds?: FindingKind[]; patterns?: FindingKind[] }) => {
        const answer = await ask('waste', { filter, kinds: kinds ?? patterns });
        const { findings, waste } = answer;
        return {
          json: answer,
          csv: () => [
            ['time', ...FIELDS],
            ...findings.map((finding) => [
              new Date(finding.time).toISOString(),
              ...FIELDS.map((field) => finding[field]),
            ]),
          ],
          text: () => wasteText(findings, waste),
        };
      }),
    );
