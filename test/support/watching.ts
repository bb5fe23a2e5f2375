import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { eventually, makeProject } from './project.ts';

/** Passes at once, or sits in its gate while the scratch file that its goal names exists. */
const GATE = 'while [ -f "$SCRATCH/$(head -1 "$DF_INPUTS/goal.md")" ]; do echo $$ >"$SCRATCH/held"; sleep 0.05; done\n';

export const quick = (goal) => `---\nworkflow: quick\n---\n${goal}\n`;

/** A project with a one-gate workflow, `quick`, and the means to watch it. */
export function makeWatched(options) {
  const project = makeProject(options);
  project.write(
    '.factory/workflows/quick.yaml',
    'name: quick\nsteps:\n  only: { reads: [goal], gate: ok, next: $done }\n',
  );
  project.write('.factory/gates/ok.sh', GATE);
  const at = (path) => join(project.repo, '.factory', path);

  /** Renames a whole file into place. */
  function drop(path, text) {
    mkdirSync(dirname(at(path)), { recursive: true });
    const draft = project.write(join(project.home, 'draft'), text);
    // A rename shows in a file's times only once the clock has ticked.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12);
    renameSync(draft, at(path));
  }

  async function watch() {
    const child = project.df('watch');
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    await eventually(() => said.includes('Watching'));
    return { child, said: () => said, says: (text) => eventually(() => said.includes(text)) };
  }

  /** The first record of each run, oldest first. */
  function started() {
    const runs = existsSync(join(project.home, '.local/state/dark-factory')) ? project.state('runs') : undefined;
    const numbers = (runs && existsSync(runs) ? readdirSync(runs) : []).map(Number).filter(Boolean);
    return numbers
      .sort((a, b) => a - b)
      .filter((number) => existsSync(join(runs, `${number}/head.json`)))
      .map((number) => project.entries(number)[0]);
  }
  const titles = () => started().map(({ title }) => title);
  const states = async () => (await project.json('status', '--all')).runs.map(({ state }) => state).reverse();
  const reaches = (...wanted) => eventually(async () => String(await states()) === String(wanted));
  const left = (folder = 'inbox') => readdirSync(at(folder)).filter((name) => !/^(\.|read$)/.test(name));
  const reason = (path) =>
    eventually(() => existsSync(at(`${path}.rejected.txt`)) && project.read(at(`${path}.rejected.txt`)));
  return { ...project, at, drop, watch, started, titles, states, reaches, left, reason };
}

export async function kill(watching, signal = 'SIGKILL') {
  watching.child.kill(signal);
  return await watching.child;
}
