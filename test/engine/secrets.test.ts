import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BUILD, briefing, inTurn, makeProject, reviewText } from '../support/project.ts';
import { drawn, githubToken } from '../support/secrets.ts';

const [PASSED, COPIED, UNPASSED] = ['passed', 'copied', 'unpassed'].map((seed) => drawn(24, seed));
const TOKEN = githubToken();

/** The files of the state and line folders that hold any of `values`. Checkouts hold the code, and copied files. */
function filesHolding(project, values) {
  const folders = [project.state(), `${project.repo}/.factory`, `${project.home}/seen`];
  const search = ['-rlF', '--exclude-dir=code', ...values.flatMap((value) => ['-e', value]), ...folders];
  const { status, stdout } = spawnSync('grep', search, { encoding: 'utf8' });
  expect(status).toBeLessThan(2);
  return stdout.split('\n').filter(Boolean);
}

test('a secret refuses the change, and no log, document, request, output or commit holds one', async () => {
  const blurt = `echo "$DEPLOY_TOKEN ${TOKEN}"; cat .env.test; printf %s "$DEPLOY_TOKEN" | base64`;
  const forge = inTurn(
    `${blurt}; printf '\\n%s\\n' "$DEPLOY_TOKEN" >keys.txt; cat .env.test >>keys.txt\n${BUILD}`,
    `rm keys.txt; ${blurt}\n${BUILD}\n${briefing('done', `It signs in with ${TOKEN} and ${COPIED}.`)}`,
  );
  const project = makeProject({
    files: { '.gitignore': '.env.test\n' },
    agents: { forge, crucible: { use: 'inbox' } },
  });
  project.write('.env.test', `NODE_ENV=test\nDB_PASSWORD=${COPIED}\n`);
  project.configure({
    env: ['SCRATCH', 'DEPLOY_TOKEN'],
    copy: ['.env.test'],
    verify: ['echo "$DEPLOY_TOKEN"; cat .env.test; sh suite.sh >"$DF_REPORT"'],
  });
  Object.assign(project.env, { DEPLOY_TOKEN: PASSED, OTHER_API_KEY: UNPASSED });
  const outputs = [await project.json('run', `Sign in with ${TOKEN}`)];
  expect(project.seen('forge-T1-2', 'refusal.md')).toMatch(
    /keys\.txt:2 \(the value of \$DEPLOY_TOKEN\).*keys\.txt:4 \(the value of DB_PASSWORD in \.env\.test\)/s,
  );

  const [{ request, answerIn }] = outputs[0].waiting;
  const answer = (repro) => {
    const findings = [{ severity: 'note', claim: `It prints ${UNPASSED}`, repro }];
    project.write(`${answerIn}/a.md`, reviewText('CLEARED', findings, { request }));
  };
  answer(`test ${PASSED} = x`);
  outputs.push(await project.json('resume'));
  expect(outputs[1].stderr).toContain('The repro of finding 1 holds a secret (the value of $DEPLOY_TOKEN)');

  // Another shell knows other secrets, and the receipts so far still hold.
  answer(undefined);
  Object.assign(project.env, { API_SECRET: 'It signs in with' });
  outputs.push(await project.json('resume'));
  expect(outputs[2].state).toBe('done');
  expect(project.calls().filter((call) => call.startsWith('forge'))).toHaveLength(2);

  const values = [PASSED, COPIED, UNPASSED, TOKEN, btoa(PASSED)];
  const history = project.git('log', '--patch', '--notes=*', outputs[2].branch);
  expect(history).toContain('REDACTED and REDACTED.');
  expect(values.filter((value) => (JSON.stringify(outputs) + history).includes(value))).toEqual([]);
  expect(filesHolding(project, values)).toEqual([]);
});
