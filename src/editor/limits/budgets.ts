import * as vscode from 'vscode';
import type { BudgetPeriod } from '../../analysis/limits/budgets';
import { formatUsd } from '../../format/units';
import { budgetMessage } from '../../reports/brief-limits';
import { registerCommands, registerOwnDataCommands, runCommand } from '../commands';
import type { Connection } from '../connection';
import { askNumber, pickMany, pickOne } from '../dialogs';
import { notifyOnce } from '../notices';
import { askForHome, openSettingsFile, warnOfBadSettings } from '../settings-file';
import { whenSettled } from '../when-settled';

const REST_MS = 2000;
const PERIODS: { period: BudgetPeriod; label: string }[] = [
  { period: 'day', label: 'Day' },
  { period: 'week', label: 'Week' },
  { period: 'month', label: 'Billing month' },
  { period: 'session', label: 'Session' },
];

const askDayOfMonth = (title: string, prompt: string, value: number) =>
  askNumber({
    title,
    prompt,
    value,
    accepts: (day) => Number.isInteger(day) && day >= 1 && day <= 31,
    example: '15, from 1 to 31',
  });

async function askForBudget({ ask }: Connection, known?: BudgetPeriod): Promise<void> {
  const { budgets, monthStart } = await ask('spendingSettings', {});
  const choices = PERIODS.map((choice) => ({
    ...choice,
    description: budgets[choice.period] ? formatUsd(budgets[choice.period]!) : '',
  }));
  const period = known ?? (await pickOne(choices, { title: 'Set a budget for each…' }))?.period;
  if (!period) return;
  const usd = await askNumber({
    title: `Budget for each ${period}`,
    prompt: 'Dollars at API prices, over all agents. You are told at 80% and at 100%. Leave it empty for no budget.',
    value: budgets[period],
    isOptional: true,
    isSum: true,
    example: '20',
  });
  if (usd === undefined) return;
  if (usd === null || period !== 'month') return ask('setBudget', { period, usd });
  const renewalDay = await askDayOfMonth("The budget's month", 'The day of the month on which it starts.', monthStart);
  if (renewalDay) await ask('setBudget', { period, usd, renewalDay });
}

async function askForPlan({ ask }: Connection): Promise<void> {
  const [{ agents: all }, { plans }] = await Promise.all([ask('agents', {}), ask('spendingSettings', {})]);
  const choices = all.map(({ id, name }) => ({ id, label: name }));
  const chosen = await pickMany(choices, {
    title: 'Which agents does the subscription cover?',
  });
  if (!chosen?.length) return;
  const agents = chosen.map(({ id }) => id);
  const before = plans.find((plan) => plan.agents.includes(agents[0]!));
  const usd = await askNumber({
    title: "The subscription's price",
    prompt: 'Dollars a month. Leave it empty for no subscription.',
    value: before?.usd,
    isOptional: true,
    isSum: true,
    example: '200',
  });
  if (usd === undefined) return;
  if (usd === null) return ask('setPlan', { agents, usd });
  const prompt = 'The day of the month on which it renews.';
  const renewalDay = await askDayOfMonth("The subscription's renewal", prompt, before?.renewalDay ?? 1);
  if (renewalDay) await ask('setPlan', { agents, usd, renewalDay });
}

async function askForAllowance({ ask }: Connection): Promise<void> {
  const credits = await askNumber({
    title: "Copilot's monthly credits",
    prompt: 'The credits that your plan includes each month. Leave it empty for no allowance.',
    value: (await ask('spendingSettings', {})).monthlyCredits,
    isOptional: true,
    isSum: true,
    example: '1,500',
  });
  if (credits !== undefined) await ask('setAllowance', { credits });
}

async function announceBudgets(connection: Connection): Promise<void> {
  for (const { key, budget } of await connection.ask('budgetAlerts', {})) {
    const { session, days, period } = budget;
    const why = () =>
      session ? runCommand('diagnoseSession', { session }) : runCommand('showInReport', { filter: days });
    const buttons = { 'Show Why': why, 'Change Budget': () => askForBudget(connection, period) };
    await notifyOnce(connection, { key, message: budgetMessage(budget), isWarning: true, buttons });
  }
}

export const registerLimits = (connection: Connection): vscode.Disposable =>
  vscode.Disposable.from(
    whenSettled(connection, REST_MS, async () => {
      await warnOfBadSettings(connection);
      await announceBudgets(connection);
    }),
    registerOwnDataCommands(connection, {
      setBudget: () => askForBudget(connection),
      setPlan: () => askForPlan(connection),
      setAllowance: () => askForAllowance(connection),
      addHome: () => askForHome(connection),
    }),
    registerCommands({ openSharedSettings: () => openSettingsFile() }),
  );
