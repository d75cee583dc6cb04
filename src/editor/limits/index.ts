import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import { announceBudgets, setBudget, setPlan } from './budgets';
import { addHome, openSettingsFile, warnOfBadSettings } from '../settings-file';
import { whenSettled } from '../when-settled';

const REST_MS = 2000;

export const registerLimits = (connection: Connection): vscode.Disposable =>
  vscode.Disposable.from(
    whenSettled(connection, REST_MS, async () => {
      await warnOfBadSettings(connection);
      await announceBudgets(connection);
    }),
    registerCommands({
      setBudget: () => setBudget(connection),
      setPlan: () => setPlan(connection),
      addHome: () => addHome(connection),
      openSharedSettings: () => openSettingsFile(),
    }),
  );
