import { useLayoutEffect, useState } from 'preact/hooks';
import { send, vscode } from './host';

/** A value that components can follow. */
export interface Signal<T> {
  readonly value: T;
  readonly set: (value: T) => void;
  /** Returns the function that stops it. */
  readonly listen: (listener: () => void) => () => void;
}

export function signal<T>(value: T): Signal<T> {
  const listeners = new Set<() => void>();
  return {
    get value() {
      return value;
    },
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** The editor keeps a page's state only while its tab is open, so the host keeps a copy for the next one. */
const remembered = () => JSON.parse(decodeURIComponent(document.getElementById('report')!.dataset.state!)) as unknown;
const saved = (vscode.getState() ?? remembered()) as Record<string, unknown>;

function save(name: string, value: unknown): void {
  saved[name] = value;
  vscode.setState(saved);
  send({ type: 'remember', state: JSON.stringify(saved) });
}

/** A cell that outlives the panel. */
export function savedSignal<T>(name: string, initial: T): Signal<T> {
  const made = signal((saved[name] as T | undefined) ?? initial);
  made.listen(() => save(name, made.value));
  return made;
}

export function useSignal<T>(source: Signal<T>): T {
  const [, redraw] = useState({});
  useLayoutEffect(() => source.listen(() => redraw({})), [source]);
  return source.value;
}
