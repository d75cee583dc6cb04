/** Readable text from a log. It is fetched on demand and never stored. */
export interface Passage {
  readonly kind: 'prompt' | 'reply' | 'reasoning' | 'tool-call' | 'tool-result' | 'instructions' | 'summary';
  /** The tool's name, where there is one. */
  readonly tool?: string;
  /** `diff` is an edit, as lines that start with `+`, `-` or a space. */
  readonly syntax: 'text' | 'shell' | 'json' | 'diff';
  readonly text: string;
  /** Only in a record that lists many messages: the time of this one's, which its facts have too. */
  readonly time?: number;
}
