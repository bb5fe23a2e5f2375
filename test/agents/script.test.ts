import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { whyScriptMissing } from '../../harness/agents/script.ts';
import { makeProject } from '../support/project.ts';

test('a script is called missing only when its line is sure to fail', async () => {
  const project = makeProject({ files: { 'bin/plain.sh': '', '.gitignore': 'built/\n' } });
  chmodSync(project.write('bin/agent.sh', ''), 0o755);
  symlinkSync('bin', `${project.repo}/linked`);
  project.git('add', 'bin', 'linked');
  const commit = project.commit();
  chmodSync(project.write('uncommitted.sh', ''), 0o755);
  project.write('.factory/plain.sh', '');
  const why = (run, line) =>
    whyScriptMissing(run, `${project.repo}/.factory`, { root: project.repo, commit, copy: [], ...line });

  for (const [run, words, line] of [
    ['./uncommitted.sh', 'not in the commit'],
    ['MODE="a b" exec python3 bin/nope.py --go', 'not in the commit', { setup: 'make' }],
    ['built/agent', 'not in the commit'],
    ['bin/plain.sh', 'not executable'],
    ['"$DF_LINE"/nope.sh', 'does not exist'],
    ['"$DF_LINE/plain.sh"', 'not executable'],
    [`node ${project.home}/nope.mjs >"$DF_OUT"`, 'does not exist'],
  ])
    expect(await why(run, line), run).toContain(words);

  for (const [run, line] of [
    ['./bin/agent.sh'],
    ['bash bin/plain.sh'],
    ['linked/agent.sh'],
    ['sh "$DF_LINE"/plain.sh'],
    ['cd bin && ./agent.sh'],
    ['./nope.sh || bin/agent.sh'],
    ['./$DF_PERSONA.sh'],
    ['X="a ./b"; true'],
    ['bash -c true'],
    ['bash 2>&1 bin/plain.sh'],
    ['node bin/index'],
    ['node_modules/.bin/x', { setup: 'npm ci' }],
    ['.venv/bin/x', { setup: 'uv sync' }],
    ['built/agent', { setup: 'make' }],
    ['./made.sh', { setup: 'cp bin/agent.sh made.sh' }],
    ['./uncommitted.sh', { copy: ['uncommitted.sh'] }],
  ])
    expect(await why(run, line), run).toBeUndefined();
});
