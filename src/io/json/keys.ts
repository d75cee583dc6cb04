// A log's objects have the same keys in the same order, line after line, and often the same values. So the scanner
// guesses each key from the one before, and its value from the last, and checks a guess with a few comparisons.

/** The longest key that is guessed, with its quotes and colon. The scanner's padding must be longer. */
const LONGEST_GUESSED = 48;
/** Some objects have ids or paths for keys, which never come again. */
const MOST_REMEMBERED = 2000;
const MOST_GUESSES = 8;
const PLAIN = /^[ !#-[\]-~]*$/;

export class Key<Shape> {
  /** The length of `"name":` in bytes, or 0 if this key is never guessed. */
  readonly length: number;
  /** The key that last came next, and others that have. */
  likely: Key<Shape> = this;
  private readonly others: Key<Shape>[] = [];
  /**
   * Its last value, so that a repeat need not be scanned: the `scanId` plus the depth at which it was seen, its place in
   * the buffer, its bytes of spaces and escapes, and what was picked from it.
   */
  seenIn = -1;
  valueAt = 0;
  valueLength = 0;
  valueSlack = 0;
  picked: unknown = undefined;
  /** The bytes of `"name":` four at a time: the first, the last, and those in between. */
  private readonly first: number = 0;
  private readonly last: number = 0;
  private readonly between: number[] = [];

  /** `slot` is -1 for a key that nobody wants. */
  constructor(
    readonly name: string,
    readonly slot: number,
    readonly shape: Shape | null,
  ) {
    const isGuessable = name !== '' && name.length + 3 <= LONGEST_GUESSED && PLAIN.test(name);
    const bytes = Buffer.from(`"${name}":`);
    this.length = isGuessable ? bytes.length : 0;
    if (!isGuessable) return;
    this.first = bytes.readInt32LE(0);
    this.last = bytes.readInt32LE(bytes.length - 4);
    for (let at = 4; at < bytes.length - 4; at += 8)
      this.between.push(bytes.readDoubleLE(Math.min(at, bytes.length - 8)));
  }

  standsAt(view: DataView, at: number): boolean {
    const { between, length } = this;
    if (view.getInt32(at, true) !== this.first || length === 0) return false;
    for (let i = 0; i < between.length; i++)
      if (view.getFloat64(at + Math.min(4 + 8 * i, length - 8), true) !== between[i]) return false;
    return view.getInt32(at + length - 4, true) === this.last;
  }

  /** One of the other guesses, if it stands here. It becomes the first. */
  otherAt(view: DataView, at: number): Key<Shape> | undefined {
    const { others } = this;
    for (let i = 0; i < others.length; i++) {
      const key = others[i]!;
      if (!key.standsAt(view, at)) continue;
      others[i] = others[0]!;
      others[0] = this.likely;
      this.likely = key;
      return key;
    }
    return undefined;
  }

  expect(key: Key<Shape>): void {
    this.others.unshift(this.likely);
    if (this.others.length > MOST_GUESSES) this.others.pop();
    this.likely = key;
  }
}

/** The keys that the objects of one shape have had. */
export class Keys<Shape> {
  readonly start = new Key<Shape>('', -1, null);
  private readonly byName: Map<string, Key<Shape>>;

  constructor(wanted: Record<string, Shape> = {}) {
    this.byName = new Map(Object.entries(wanted).map(([name, shape], slot) => [name, new Key(name, slot, shape)]));
  }

  /** The key with this name, which becomes the guess after `previous`. */
  after(previous: Key<Shape>, name: string): Key<Shape> {
    let key = this.byName.get(name);
    if (key === undefined) {
      key = new Key<Shape>(name, -1, null);
      if (this.byName.size >= MOST_REMEMBERED) return key;
      this.byName.set(name, key);
    }
    previous.expect(key);
    return key;
  }
}
