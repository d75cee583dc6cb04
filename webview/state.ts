import { useLayoutEffect, useState } from 'preact/hooks';
import { vscode } from './host';

/** A value that components can follow. */
export interface Cell<T> {
  readonly value: T;
  readonly set: (value: T) => void;
  /** Returns the function that stops it. */
  readonly listen: (listener: () => void) => () => void;
}

export function cell<T>(value: T): Cell<T> {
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

const saved = { ...(vscode.getState() as Record<string, unknown> | undefined) };

/** A cell that outlives a reload of the window. */
export function savedCell<T>(name: string, initial: T): Cell<T> {
  const made = cell((saved[name] as T | undefined) ?? initial);
  made.listen(() => vscode.setState(Object.assign(saved, { [name]: made.value })));
  return made;
}

export function useCell<T>(source: Cell<T>): T {
  const [, redraw] = useState({});
  useLayoutEffect(() => source.listen(() => redraw({})), [source]);
  return source.value;
}
