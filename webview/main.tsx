import '@vscode/codicons/dist/codicon.css';
import './styles/page.css';
import './styles/controls.css';
import './styles/tables.css';
import './styles/charts.css';
import './styles/session.css';
import './styles/savings.css';
import { render } from 'preact';
import { App } from './app';
import { onMessage, send } from './host';
import { go } from './navigation';

onMessage((message) => {
  if (message.type === 'showSession') go({ session: message.session });
  if (message.type === 'showReport') go(message.filter ? { tab: 'overview', filter: message.filter } : {});
});
// Before the first question, since the host answers only a page that is ready.
send({ type: 'ready' });
render(<App />, document.getElementById('report')!);
