// The shapes that the host has declared, the names that they know, and the strings that the host has decoded lately.
import { sameBytes } from './bytes';
import { Address, Size } from './layout';

@unmanaged
export class Shape {
  /** The host's number for it. */
  number!: u32;
  /** Flags of `Takes`. */
  takes!: u32;
  fieldCount!: u32;
  /** For an object with any keys, and for an array. */
  entry!: Shape | null;
  item!: Shape | null;
}

/** A field's name, or the name of an unwanted type. Its bytes follow it in memory. */
@unmanaged
export class Name {
  owner!: Shape;
  length!: usize;
  /** A field's place among its object's, and its shape. */
  index!: u32;
  shape!: Shape | null;
}

const NAME_SLOTS: u32 = (Address.Shapes - Address.NameTable) / 4;
const RECENT_SLOT_BYTES: u32 = 4 + Size.RecentText;

let free: usize = Address.Shapes;

/** Shapes are constants of the readers, so nothing is ever freed. There is room for fewer names than their table has slots. */
function allocate(bytes: usize): usize {
  const address = free;
  free += (bytes + 3) & ~3;
  if (free > usize(Address.RecentTable)) unreachable();
  return address;
}

/** A hash of a text's first and last eight bytes, which is enough to choose a slot. */
function quickHash(start: usize, length: usize): u32 {
  const first = length < 8 ? load<u64>(start) & ((u64(1) << (8 * length)) - 1) : load<u64>(start);
  const last = length < 8 ? 0 : load<u64>(start + length - 8);
  const mixed = (first ^ rotl(last, 29)) + length;
  return u32(((mixed ^ (mixed >> 32)) * 0x2c1b3c6d297b) >> 32);
}

function bytesOf(name: Name): usize {
  return changetype<usize>(name) + offsetof<Name>();
}

/** The slot that holds this name of the shape, or the empty one where it would go. */
function slotOf(owner: Shape, start: usize, length: usize): usize {
  let hash = quickHash(start, length) + owner.number;
  while (true) {
    const slot = Address.NameTable + 4 * (hash % NAME_SLOTS);
    const name = load<Name | null>(slot);
    if (name === null) return slot;
    if (name.owner === owner && name.length === length && sameBytes(bytesOf(name), start, length)) return slot;
    hash++;
  }
}

export function findName(owner: Shape, start: usize, length: usize): Name | null {
  return load<Name | null>(slotOf(owner, start, length));
}

export function addShape(number: u32, takes: u32, fieldCount: u32, entry: Shape | null, item: Shape | null): Shape {
  const shape = changetype<Shape>(allocate(offsetof<Shape>()));
  shape.number = number;
  shape.takes = takes;
  shape.fieldCount = fieldCount;
  shape.entry = entry;
  shape.item = item;
  return shape;
}

/** Adds the name that the host has put at `Address.Name`. */
export function addName(owner: Shape, length: usize, index: u32, shape: Shape | null): void {
  const name = changetype<Name>(allocate(offsetof<Name>() + length));
  name.owner = owner;
  name.length = length;
  name.index = index;
  name.shape = shape;
  memory.copy(bytesOf(name), Address.Name, length);
  store<Name>(slotOf(owner, Address.Name, length), name);
}

/**
 * Models, folders and session ids come again on every line, and the host need decode each only once. Returns the number
 * of the slot that has these bytes. If they have only now taken it over, that is negated with `~`.
 */
export function remember(start: usize, end: usize): i32 {
  const length = end - start;
  const index = quickHash(start, length) % Size.RecentSlots;
  const slot = Address.RecentTable + index * RECENT_SLOT_BYTES;
  if (load<usize>(slot) === length && sameBytes(slot + 4, start, length)) return index;
  store<usize>(slot, length);
  memory.copy(slot + 4, start, length);
  return ~index;
}
