import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { prints, writeProgram } from '../agents/support.ts';
import { BUILD, makeProject } from '../support/project.ts';

const FLAGS = '--json --ignore-rules --skip-git-repo-check --model';
const ANSWERS = prints({ type: 'turn.completed', usage: { input_tokens: 9, output_tokens: 1 } });

function withCodex(agents) {
  const project = makeProject({ agents });
  project.env.PATH = `${project.home}/bin:${project.env.PATH}`;
  const install = (flags, script) =>
    writeProgram(
      project,
      `${project.home}/bin/codex`,
      `echo "$2" >>"$SCRATCH/codex"\n[ "$2" = --help ] && echo ${flags} && exit\n${script}`,
    );
  const starts = () => project.read(`${project.home}/codex`).trim().split('\n');
  const checks = async (...flags) =>
    (await project.json('doctor', ...flags)).checks
      .map(({ status, name, detail }) => `${status} ${name}: ${detail}`)
      .join('\n');
  return { project, install, starts, checks };
}

test('a CLI that is missing, broken or short of a flag stops a run before any work, and a sound one is asked once', async () => {
  const { project, install, starts } = withCodex({ forge: { use: 'codex' } });
  const refused = (words) => ({ exitCode: 2, error: expect.stringMatching(`${words}.*npm install -g @openai/codex`) });
  writeProgram(project, `${project.home}/bin/codex`, 'exit 1');
  expect(await project.json('run', 'Goal')).toMatchObject(refused('failed'));
  install(FLAGS.replace('--json', '--json-schema'), '');
  expect(await project.json('run', 'Goal')).toMatchObject(refused('lacks --json'));
  expect(project.calls()).toEqual([]);
  install(FLAGS, BUILD + ANSWERS);
  await project.df('run', 'Goal', '--dry-run');
  expect((await project.json('run', 'Goal')).state).toBe('done');
  expect(starts()).toEqual(['--help', '--help', '--json']);
});

test('a run line’s missing program stops a run before any work', async () => {
  const project = makeProject({ agents: { crucible: { use: 'acp', run: 'no-such-agent --acp' } } });
  expect(await project.json('run', 'Goal')).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining('`no-such-agent` is not on PATH'),
  });
});

test('doctor says who pays, what has no price and who shares a family, and proves each login', async () => {
  const { project, install, starts, checks } = withCodex({
    forge: { use: 'codex' },
    crucible: { use: 'codex', model: 'unlisted', env: ['CODEX_API_KEY'] },
  });
  project.env.CODEX_API_KEY = 'dummy';
  install(FLAGS, `[ -n "$CODEX_API_KEY" ] || { echo Not logged in; exit 1; }\n${ANSWERS}`);
  const offline = await checks('--offline');
  expect(offline).toMatch(/ok agent forge: family openai; uses your subscription/);
  expect(offline).toMatch(/note agent crucible: .*no known price/);
  expect(offline).toMatch(/note family: the crucible's .* same family as the forge's/);
  expect(starts()).not.toContain('--json');
  const online = await checks();
  expect(online).toMatch(/fail agent forge: .*Not logged in\n.*codex login/);
  expect(online).toMatch(/ok agent crucible: .*bills a key \(CODEX_API_KEY\).*was answered/);
});

test('a missing script stops a run before any work, and fails doctor', async () => {
  const { project, checks } = withCodex({ crucible: { use: 'command', run: './my-agent.sh' } });
  expect(await project.json('run', 'Goal')).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining('my-agent.sh'),
  });
  expect(project.calls()).toEqual([]);
  expect(await checks('--offline')).toMatch(/fail agent crucible: my-agent.sh is not in the commit/);
});

test('doctor names a login and a key that are not there, and the model that a server has loaded', async () => {
  const server = createServer((_, response) => response.end('{"data": [{"id": "qwen3-8b"}]}')).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const { checks } = withCodex({
    forge: { use: 'command', run: 'true', login: ['.acme/key.json'], env: ['ACME_TOKEN'] },
    skeptic: { use: 'openai-compatible', url: `http://127.0.0.1:${server.address().port}/v1` },
  });
  const report = await checks();
  expect(report).not.toContain('uses your subscription');
  expect(report).toMatch(/note agent forge: .*key.json, which does not exist.*\n.*ACME_TOKEN, which is not set/);
  expect(report).toMatch(/ok agent skeptic: family qwen.*\nnote agent skeptic: Set `model: qwen3-8b`/);
});
