// Runs the editor's engine on HOME as the extension does, and prints its totals once every log is read.
const { Worker } = require('node:worker_threads');

const [service, store] = process.argv.slice(2);
const thread = new Worker(service, { workerData: { ownHome: true, homes: [], store } });
thread.on('message', ({ type, answer }) => {
  if (type === 'settled') thread.postMessage({ id: 1, name: 'summary', request: {} });
  if (type === 'answer') process.stdout.write(JSON.stringify(answer.totals), () => process.exit());
});
