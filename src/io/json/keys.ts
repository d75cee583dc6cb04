// A log's objects have the same keys in the same order, line after line. So the scanner guesses each key from the one
// before, and checks the guess with a few comparisons in place of finding the key's end and looking it up.
import type { Shape } from './shape';

/** With its quotes and colon. The scanner's padding must be longer. */
const LONGEST_GUESSED = 48;
/** Some objects have ids or paths for keys, which never come again. */
const MOST_REMEMBERED = 2000;
const PLAIN = /^[ !#-[\]-~]*$/;

export class Key {
  /** Of `"name":`. */
  readonly length: number;
  /** The two keys that have last come next. */
  likely: Key = this;
  unlikely: Key = this;
  /** The bytes of `"name":` four at a time, and its last four. */
  private readonly words: Int32Array;
  private readonly lastWord: number;

  /** `slot` is -1, and `shape` null, for a key that nobody wants. */
  constructor(
    readonly name: string,
    readonly slot: number,
    readonly shape: Shape<unknown> | null,
  ) {
    const isGuessable = name !== '' && name.length + 3 <= LONGEST_GUESSED && PLAIN.test(name);
    const bytes = Buffer.from(isGuessable ? `"${name}":` : '', 'latin1');
    this.length = bytes.length;
    this.words = Int32Array.from({ length: Math.max(0, bytes.length - 1) >> 2 }, (_, i) => bytes.readInt32LE(4 * i));
    this.lastWord = isGuessable ? bytes.readInt32LE(bytes.length - 4) : 0;
  }

  standsAt(view: DataView, at: number): boolean {
    const { words, length } = this;
    if (length === 0 || view.getInt32(at + length - 4, true) !== this.lastWord) return false;
    for (let i = 0; i < words.length; i++) if (view.getInt32(at + 4 * i, true) !== words[i]) return false;
    return true;
  }

  /** Makes the second guess the first, and returns it. */
  swap(): Key {
    const { unlikely } = this;
    this.unlikely = this.likely;
    return (this.likely = unlikely);
  }
}

/** The keys that the objects of one shape have had. */
export class Keys {
  readonly start = new Key('', -1, null);
  private readonly byName: Map<string, Key>;

  constructor(wanted: Record<string, Shape<unknown>> = {}) {
    this.byName = new Map(Object.entries(wanted).map(([name, shape], slot) => [name, new Key(name, slot, shape)]));
  }

  /** The key with this name, which becomes the guess after `previous`. */
  after(previous: Key, name: string): Key {
    let key = this.byName.get(name);
    if (key === undefined) {
      key = new Key(name, -1, null);
      if (this.byName.size >= MOST_REMEMBERED) return key;
      this.byName.set(name, key);
    }
    previous.unlikely = previous.likely;
    return (previous.likely = key);
  }
}
