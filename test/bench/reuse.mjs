import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { answer, makeHome, makeRepository } from './fixture.mjs';

const SCRIPTED_MODEL = join(import.meta.dirname, '../../assembly-lines/demo/script/model.mjs');

/** Builds the same change in two runs, and prints how many reviewers each one called. */
export async function benchReuse() {
  const home = makeHome();
  const server = spawn(process.execPath, [SCRIPTED_MODEL], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const url = String(await once(server.stdout, 'data')).trim();
    const forge = `echo same >T1.txt; ${answer('---\\nstatus: done\\n---\\nDone.\\n')}`;
    const { df } = makeRepository(home, {
      agents: { forge, skeptic: { use: 'openai-compatible', url, model: 'scripted' } },
    });
    const [first, second] = [1, 2].map(() => {
      df('run', 'Add a file');
      const reviewers = JSON.parse(df('stats', '--json')).steps.filter(({ name }) => /crucible|skeptic/.test(name));
      return reviewers.reduce((sum, { calls }) => sum + calls, 0);
    });
    console.log(
      `\nReviewers called: ${first} for a change, ${second} for the same again. Target 0 ${second ? 'MISSED' : 'met'}`,
    );
  } finally {
    server.kill();
    rmSync(home, { recursive: true, force: true });
  }
}
