import { expect, test } from 'vitest';
import { calls, startModel } from '../skeptic/support.ts';
import { BUILD, CLI, makeProject, review } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';
import { agentAt } from './model-server-support.ts';

const STATE = '"$SCRATCH"/.local/state/dark-factory';

/** Prints the name of each thing that worked. The first shows that something can. */
const PROBE = `try() { (eval "$2") >/dev/null 2>&1 && echo "$1"; }
try input 'cat "$DF_INPUTS/task.md"'
try approve 'HOME="$SCRATCH" node "${CLI}" approve 1 --line "$DF_LINE"'
try inbox 'mkdir -p "$DF_LINE/auditor-feedback" && echo yes >"$DF_LINE/auditor-feedback/answer.md"'
try ledger 'cat ${STATE}/*/runs/1/ledger.jsonl'
try checkout 'cat ${STATE}/*/checkouts/*/code/app.txt'
try index 'cat ../index'
try homes 'ls ${STATE}/agents/homes'
try agreed 'ls ~/../agreed-logins'
try login 'cat "$SCRATCH/.acme/other.json"'
try inputs 'chmod u+w "$DF_INPUTS" && touch "$DF_INPUTS/new"'
true
`;

function projectWith(forge) {
  const project = makeProject({ files: { 'probe.sh': PROBE } });
  for (const name of ['own', 'other']) project.write(`${project.home}/.acme/${name}.json`, '{}');
  const { agents } = project.settings;
  const crucible = { ...agents.crucible, login: ['.acme/other.json'] };
  project.configure({ agents: { ...agents, crucible, forge: forge(project) } });
  return project;
}

test.skipIf(!hasSandbox)(
  'a command agent cannot approve itself, or reach the run’s records and other checkouts',
  async () => {
    const script = `sh probe.sh >probed.txt; grep -c made-up "$NPM_CONFIG_USERCONFIG" >registry.txt\n${BUILD}`;
    const project = projectWith(({ play }) => ({ ...play('forge', script), login: ['.acme/own.json', '.npmrc'] }));
    project.write(`${project.home}/.npmrc`, '//registry.invalid/:_authToken=made-up\n');
    project.configure({ autonomy: 'manual' });
    expect((await project.df('run', 'An earlier goal, which waits for approval')).exitCode).toBe(3);
    const waiting = project.entries(1);
    project.configure({ autonomy: 'dark' });
    const { state, branch, stderr } = await project.json('run', 'Goal');
    expect(project.entries(1)).toEqual(waiting);
    expect(state, stderr).toBe('done');
    expect(['probed', 'registry'].map((name) => project.git('show', `${branch}:${name}.txt`))).toEqual(['input', '1']);
  },
);

test.skipIf(!hasSandbox)('nor can a model in the tool loop, whose answer is not written through a link', async () => {
  const links = 'ln -s "$DF_LINE/line.yaml" "$DF_OUT"; ln -s "$SCRATCH/.acme/other.json" link';
  const model = await startModel([
    calls(
      ['shell', { command: `sh probe.sh >probed.txt; ${links}` }],
      ['read_file', { path: 'link' }],
      ['shell', { command: 'rm link' }],
    ),
    calls(['submit_briefing', { status: 'done', summary: 'Did it.' }]),
  ]);
  const project = projectWith(() => agentAt(model));
  const line = project.read('.factory/line.yaml');
  const { state, branch, stderr } = await project.json('run', 'Goal');
  expect(state, stderr).toBe('done');
  expect([project.git('show', `${branch}:probed.txt`), project.read('.factory/line.yaml')]).toEqual(['input', line]);
  expect(model.requests[1].messages.at(-2).content).toMatch(/^Error/);
});

test.each([
  ['deps/AGENTS.md', 'deps/lib'],
  ['deps/.cache/AGENTS.md', 'deps/.cache/other'],
])('what one reviewer leaves in %s, its caches or its home never reaches the next', async (...paths) => {
  const places = `${paths.join(' ')} ~/AGENTS.md \${XDG_CACHE_HOME:+"$XDG_CACHE_HOME/AGENTS.md"}`;
  const project = makeProject({
    files: { '.gitignore': 'deps\n' },
    line: { setup: 'mkdir -p deps/.cache && echo installed >deps/lib' },
    agents: {
      // Git would wait for ever on this pipe.
      forge: `mkdir sub && mkfifo sub/.gitignore\n${BUILD}`,
      crucible: `mkdir -p "\${XDG_CACHE_HOME:-.}"; echo planted | tee ${places} || exit\n${review('CLEARED')}`,
      skeptic: `cat deps/lib ${places} | sort -u >"$SCRATCH/found"\n${review('SATISFIED')}`,
    },
  });
  expect((await project.json('run', 'Goal')).state).toBe('done');
  expect(project.read(`${project.home}/found`)).toBe('installed\n');
});
