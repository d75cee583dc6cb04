import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import { askForHome, openSettingsFile, warnOfBadSettings } from '../settings-file';
import { whenSettled } from '../when-settled';
import { announceBudgets, askForBudget, askForPlan } from './budgets';

const REST_MS = 2000;

export const registerLimits = (connection: Connection): vscode.Disposable =>
  vscode.Disposable.from(
    whenSettled(connection, REST_MS, async () => {
      await warnOfBadSettings(connection);
      await announceBudgets(connection);
    }),
    registerCommands({
      setBudget: () => askForBudget(connection),
      setPlan: () => askForPlan(connection),
      addHome: () => askForHome(connection),
      openSharedSettings: () => openSettingsFile(),
    }),
  );
