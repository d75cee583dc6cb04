import '@vscode/codicons/dist/codicon.css';
import './styles/page.css';
import './styles/controls.css';
import './styles/tables.css';
import './styles/charts.css';
import './styles/session.css';
import './styles/savings.css';
import { render } from 'preact';
import type { EngineState } from '../src/editor/panel/protocol';
import { App } from './app';
import { onMessage, send } from './host';
import { go, startOver } from './navigation';
import { engine, forgetAnswers } from './queries';
import { savedSignal } from './state';

/** Saved along with the page's place, since a window that is reloaded has left the sample data. */
const showsSample = savedSignal('sample', false);

function takeChange(state: EngineState): void {
  if (state.isSample !== showsSample.value) {
    showsSample.set(state.isSample);
    forgetAnswers();
    startOver();
  }
  engine.set(state);
}

onMessage((message) => {
  if (message.type === 'changed') takeChange(message.engine);
  if (message.type === 'showSession') go({ session: message.session, ...message.target });
  if (message.type === 'showSavings') go({ tab: 'savings' });
  if (message.type === 'showReport') go(message.filter ? { tab: 'overview', filter: message.filter } : {});
});
// Before the first question, since the host answers only a page that is ready.
send({ type: 'ready' });
render(<App />, document.getElementById('report')!);
