import { expect, test } from 'vitest';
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
