// Turns tapes into columns. They lie in the order of their layout, each with a checksum, so a query reads only its own.
import { isListLayout, type Layout } from './layout';
import { checksumOf } from '../../store/pack';
import { doubled, encodeNumbers } from './numbers';
import type { Tape } from './tape';

/** A tape, and how far it has been read. */
interface Playback extends Tape {
  number: number;
  text: number;
}

/** Takes one column's values from tapes, and hands those of its fields or items on to their builders. */
class Builder {
  private readonly kind: 'number' | 'word' | 'list' | 'record';
  private readonly parts: readonly Builder[] = [];
  private values = new Float64Array(8);
  private length = 0;
  private readonly codes = new Map<string | null, number>();

  constructor(private readonly layout: Layout) {
    if (typeof layout === 'string') {
      this.kind = layout === 'text' || layout === 'json' || layout === 'rest' ? 'word' : 'number';
    } else {
      this.kind = isListLayout(layout) ? 'list' : 'record';
      this.parts = Object.values(layout).map((part) => new Builder(part));
      // A list's column has where each row's items start, and where the last end.
      this.length = 1;
    }
  }

  take(from: Playback): void {
    const { kind, parts } = this;
    if (kind === 'record') {
      for (let i = 0; i < parts.length; i++) parts[i]!.take(from);
      return;
    }
    if (this.length === this.values.length) this.values = doubled(this.values);
    if (kind === 'number') this.values[this.length] = from.numbers[from.number++]!;
    else if (kind === 'word') this.values[this.length] = this.codeOf(from.texts[from.text++] as string | null);
    else {
      const count = from.numbers[from.number++]!;
      for (let i = 0; i < count; i++) parts[0]!.take(from);
      this.values[this.length] = this.values[this.length - 1]! + count;
    }
    this.length++;
  }

  /** A column of words is two pieces: each row's index among its distinct words, and those. */
  addTo(pieces: Uint8Array[]): Uint8Array[] {
    if (this.kind !== 'record') pieces.push(encodeNumbers(this.values.subarray(0, this.length)));
    if (this.kind === 'word') {
      const words = [...this.codes.keys()];
      pieces.push(Buffer.from(this.layout === 'text' ? JSON.stringify(words) : `[${words.join()}]`));
    }
    for (const part of this.parts) part.addTo(pieces);
    return pieces;
  }

  private codeOf(word: string | null): number {
    let code = this.codes.get(word);
    if (code === undefined) this.codes.set(word, (code = this.codes.size));
    return code;
  }
}

/** The tapes become rows 0, 1, 2 and so on. */
export function sectionsOf(layout: Layout, tapes: Iterable<Tape>): Record<'directory' | 'columns', Uint8Array[]> {
  const builder = new Builder(layout);
  for (const { numbers, texts } of tapes) builder.take({ numbers, texts, number: 0, text: 0 });
  const columns = builder.addTo([]);
  let end = 0;
  const directory = new Uint32Array(columns.flatMap((piece) => [(end += piece.length), checksumOf(piece)]));
  return { directory: [new Uint8Array(directory.buffer)], columns };
}
