import { CommanderError } from 'commander';
import { masked } from '../operations/masked.ts';
import { EXIT } from '../system/errors.ts';
import { buildProgram } from './program.ts';

// A reader that leaves early, such as `head`, must not end a run or print a stack trace.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

buildProgram()
  .parseAsync()
  .catch((error) => {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0 && process.argv.includes('--json'))
      console.log(JSON.stringify({ ok: false, error: masked(error.message) }));
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  });
