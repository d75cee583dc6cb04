// Nothing is downloaded unless the user has run the command, or has said yes to a daily download.
import * as vscode from 'vscode';
import { updatePrices } from '../../actions/download-prices';
import { listOf } from '../../format/text';
import { downloadMessage } from '../../reports/prices';
import { registerOwnDataCommands } from '../commands';
import type { Connection } from '../connection';
import { inform, notify } from '../notices';
import { whenSettled } from '../when-settled';
import { enterPrice } from './enter-price';

const REST_MS = 3000;
/** Old history is no reason to interrupt anyone. */
const RECENT = { filter: { since: '30d' } };
const MOST_NAMED = 3;

const named = (models: readonly string[]) =>
  listOf(
    models.length > MOST_NAMED
      ? [...models.slice(0, MOST_NAMED - 1), `${models.length - MOST_NAMED + 1} more models`]
      : models,
  );

const entering = (connection: Connection, models: readonly string[]) => ({
  'Enter Price': () => enterPrice(connection, models.length === 1 ? models[0] : undefined),
});

const claimToday = ({ ask }: Connection) => ask('claimNotice', { key: `prices ${new Date().toDateString()}` });

async function update(connection: Connection) {
  const outcome = await updatePrices(connection.ask);
  connection.announceChange();
  return outcome;
}

async function download(connection: Connection): Promise<void> {
  const progress = { location: vscode.ProgressLocation.Window, title: 'Downloading prices' };
  const downloaded = await vscode.window.withProgress(progress, () => update(connection));
  const { unpriced } = await connection.ask('priceNeeds', RECENT);
  const outcome = downloadMessage(downloaded);
  if (unpriced.length === 0) return inform(outcome);
  notify({
    message: `${outcome} There is still none for ${named(unpriced)}.`,
    buttons: entering(connection, unpriced),
  });
}

async function downloadFromNowOn(connection: Connection): Promise<void> {
  await claimToday(connection);
  await connection.ask('setDailyPrices', { daily: true });
  await download(connection);
}

/** Runs the daily download, in one window, and speaks of each unpriced model once. */
async function check(connection: Connection): Promise<void> {
  const { ask } = connection;
  const { unpriced, isDaily } = await ask('priceNeeds', RECENT);
  // A failed download is silent, and is tried again tomorrow. New prices announce a change, which runs this check
  // again.
  if (isDaily && (await claimToday(connection)) && (await update(connection).catch(() => null))?.isChanged) return;
  const fresh: string[] = [];
  for (const model of unpriced) if (await ask('claimNotice', { key: `unpriced ${model}` })) fresh.push(model);
  if (fresh.length === 0) return;
  const problem = `Turnmeter has no price for ${named(fresh)}, so totals leave out those calls.`;
  if (isDaily)
    return notify({
      message: problem,
      buttons: { 'Download Now': () => download(connection), ...entering(connection, fresh) },
    });
  const { host } = new URL((await ask('priceSource', {})).url);
  notify({
    message: `${problem} It can download current prices from ${host}, now and once a day. Nothing about you is sent.`,
    buttons: { 'Download Daily': () => downloadFromNowOn(connection), ...entering(connection, fresh) },
  });
}

export const registerPrices = (connection: Connection): vscode.Disposable =>
  vscode.Disposable.from(
    whenSettled(connection, REST_MS, () => check(connection)),
    registerOwnDataCommands(connection, {
      updatePrices: () => download(connection),
      enterPrice: () => enterPrice(connection),
    }),
  );
