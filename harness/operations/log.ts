import { join } from 'node:path';
import { apply, fold } from '../workflow/fold.ts';
import { narrate } from './narrate.ts';
import { ofRun, operation } from './operation.ts';
import { targetRun } from './target.ts';

export default operation(ofRun, (input, surface) => {
  const { entries, folder } = targetRun(input, surface);
  const state = fold(entries.slice(0, 1));
  const events = entries.map((entry, index) => {
    if (index > 0) apply(state, entry);
    return { ...entry, text: narrate(entry, state)?.text };
  });
  return { run: state.start.run, events, output: join(folder, 'logs') };
});
