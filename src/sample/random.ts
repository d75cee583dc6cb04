/** The same seed always gives the same choices. */
export class Random {
  constructor(private state: number) {}

  /** From 0 up to, but not including, 1. A linear congruential step, whose high bits are good enough for this. */
  next(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)]!;
  }

  /** From `least` to `most` results of `make`. */
  some<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }

  hex(length: number): string {
    return this.some(length, length, () => this.between(0, 15).toString(16)).join('');
  }

  /** With a time, the ids sort by it, as version 7's do. */
  uuid(time?: number): string {
    const head = time === undefined ? `${this.hex(12)}4` : `${time.toString(16).padStart(12, '0')}7`;
    return `${head}${this.hex(3)}a${this.hex(15)}`.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }
}
