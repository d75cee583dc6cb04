import v8 from 'node:v8';

/**
 * A read is over in seconds, and Node 20 spends a third of them compiling for a long run: with less inlining and fewer
 * functions compiled it ends sooner. Later versions have a quicker compiler for this, and other flags.
 */
export function tuneForShortRuns(): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  v8.setFlagsFromString(
    '--max-inlined-bytecode-size=60 --max-inlined-bytecode-size-cumulative=150 --interrupt-budget=700000 --no-parallel-scavenge --no-allocation-site-pretenuring',
  );
}
