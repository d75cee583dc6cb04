import v8 from 'node:v8';

/** A read is over in seconds, and V8 would spend a quarter of them compiling for a long run. */
const LESS_INLINING = '--max-inlined-bytecode-size-cumulative=40';

/** Without it the heap grows to four times what a very long session needs. */
const SMALLER_HEAP = '--heap-growing-percent=100';

/** The space for new objects starts small, and would be collected a dozen times on its way to full size. */
const QUICK_GROWTH = '--semi-space-growth-factor=16';

const ONLY_NODE_20 =
  '--interrupt-budget=300000 --max-valid-polymorphic-map-count=8 --no-parallel-scavenge --no-allocation-site-pretenuring';

/**
 * Call it first: a flag that changes while V8 compiles can crash it. V8 also complains of one that it doesn't know, so
 * versions that have not been tried are left alone.
 */
export function tuneForShortRuns(): void {
  const major = parseInt(process.versions.v8);
  if (major <= 14)
    v8.setFlagsFromString(`${LESS_INLINING} ${SMALLER_HEAP} ${major === 11 ? `${QUICK_GROWTH} ${ONLY_NODE_20}` : ''}`);
}
