import type { HostMessage, PageMessage, PageQuery } from '../src/editor/panel/protocol';
import type { AnswerOf, RequestOf } from '../src/engine/requests';

export const vscode = acquireVsCodeApi();

export const send = (message: PageMessage): void => vscode.postMessage(message);

export function onMessage(listener: (message: HostMessage) => void): void {
  addEventListener('message', (event: MessageEvent<HostMessage>) => listener(event.data));
}

const waiting = new Map<number, { resolve: (answer: never) => void; reject: (error: Error) => void }>();
let nextId = 0;

onMessage((message) => {
  if (message.type !== 'answer' && message.type !== 'error') return;
  const asker = waiting.get(message.id);
  waiting.delete(message.id);
  if (message.type === 'answer') asker?.resolve(JSON.parse(new TextDecoder().decode(message.answer)) as never);
  else asker?.reject(new Error(message.message));
});

export const ask = <N extends PageQuery>(name: N, request: RequestOf<N>): Promise<AnswerOf<N>> =>
  new Promise((resolve, reject) => {
    waiting.set(nextId, { resolve, reject });
    send({ type: 'ask', id: nextId++, name, request });
  });
