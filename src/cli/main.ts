import { runProgram } from './program';
import { tuneForShortRuns } from './tuning';

tuneForShortRuns();

// Past a limit on file size a write should fail as on a full disk, but the lock library would end the process.
process.on('SIGXFSZ', () => {});

// A reader such as `head` may stop early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

// Left to end by itself, the process would first finish a garbage collection, which is a tenth of some commands' time.
void runProgram(process.argv.slice(2)).then(() =>
  process.stdout.write('', () => process.stderr.write('', () => process.exit())),
);
