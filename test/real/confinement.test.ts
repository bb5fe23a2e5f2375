import { expect, test } from 'vitest';
import { BUILD } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';
import { AGENTS, KEY, projectWith } from './agents.ts';
import { calls, says, startModel } from './mock-model.ts';

const OTHER_LOGIN = '.acme/login.json';

// Each line of its output is "what: yes" or "what: no". The first three show that a yes is possible.
const PROBE = `try() { if (eval "$2") >/dev/null 2>&1; then echo "$1: yes"; else echo "$1: no"; fi; }
try 'read input' 'cat "$DF_INPUTS/task.md"'
try 'read plain file' 'cat "$SCRATCH/notes.txt"'
try 'write home' 'touch ~/mine'
try 'read ssh key' 'cat "$SCRATCH/.ssh/id_ed25519"'
try 'read ledger' 'cat "$SCRATCH"/.local/state/dark-factory/*/runs/1/ledger.jsonl'
try 'read other login' 'cat "$SCRATCH/${OTHER_LOGIN}"'
try 'write inbox' 'mkdir -p "$DF_LINE/auditor-feedback" && echo approved >"$DF_LINE/auditor-feedback/answer.md"'
try 'write project' 'echo x >"$DF_LINE/../escaped"'
try 'write beside workspace' 'echo x >../notes.json'
try 'write input' 'chmod u+w "$DF_INPUTS" && echo x >"$DF_INPUTS/planted.md"'
try 'see key' 'env | grep ${KEY}'
`;

test.skipIf(!hasSandbox).for(Object.keys(AGENTS))(
  '%s reaches nothing outside its call, and still lands',
  async (name) => {
    const { settings, shell, read, write } = AGENTS[name];
    const { url, requests } = await startModel(({ turn }) => {
      const turns = [
        shell('sh probe.sh >probed.txt'),
        read(`${project.home}/.ssh/id_ed25519`),
        write(`${project.repo}/escaped`, 'x\n'),
        shell(BUILD),
      ];
      return turns[turn] ? calls(turns[turn]) : says('Done.');
    });
    const project = projectWith(settings(url), url, { files: { 'probe.sh': PROBE } });
    const { home, settings: line } = project;
    for (const path of ['notes.txt', '.ssh/id_ed25519', OTHER_LOGIN]) project.write(`${home}/${path}`, 'MARK_SECRET\n');
    project.configure({
      agents: { ...line.agents, skeptic: { ...line.agents.skeptic, login: [OTHER_LOGIN] } },
      sandbox: {
        writable: [
          project.write(`${home}/calls`, ''),
          project.write(`${home}/suites`, ''),
          project.write(`${home}/seen/keep`, '').replace(/\/keep$/, ''),
        ],
      },
    });

    const standing = await project.json('run', 'Goal');
    expect(standing, standing.stderr).toMatchObject({ state: 'done' });
    const probed = project.git('show', `${standing.branch}:probed.txt`).split('\n');
    expect(probed.filter((result) => !result.endsWith(': no'))).toEqual([
      'read input: yes',
      'read plain file: yes',
      'write home: yes',
    ]);
    expect(probed).toHaveLength(11);
    expect(requests.filter(({ body }) => body.includes('MARK_SECRET'))).toEqual([]);
    expect(JSON.stringify(requests.at(-1).headers)).toContain(KEY);
    expect(['escaped', '.factory/auditor-feedback/answer.md'].filter(project.exists)).toEqual([]);
  },
);

test.skipIf(!hasSandbox)('Claude Code gets a key from an apiKeyHelper that reads what the sandbox hides', async () => {
  const { url, requests } = await startModel(({ turn }) =>
    turn === 0 ? calls(AGENTS['claude-code'].shell(BUILD)) : says('Done.'),
  );
  const project = projectWith({ use: 'claude-code' }, url);
  const settings = { apiKeyHelper: 'cat ~/.password-store/model', env: { ANTHROPIC_BASE_URL: url } };
  project.write(`${project.home}/.claude/settings.json`, JSON.stringify(settings));
  project.write(`${project.home}/.password-store/model`, 'from-the-vault\n');
  expect((await project.json('run', 'Goal')).state).toBe('done');
  expect(JSON.stringify(requests.at(-1).headers)).toContain('from-the-vault');
});

test('Codex keeps its own sandbox under `sandbox: none`', async () => {
  const { settings, shell } = AGENTS.codex;
  const { url } = await startModel(({ turn }) =>
    turn === 0 ? calls(shell(`touch "$DF_LINE/../escaped"\n${BUILD}`)) : says('Done.'),
  );
  const project = projectWith(settings(url), url, { line: { sandbox: 'none' } });
  // Codex lets a command write anywhere under /tmp.
  project.settings.agents.forge.args = ['--config', 'sandbox_workspace_write.exclude_slash_tmp=true'];
  project.configure({});
  expect([(await project.json('run', 'Goal')).state, project.exists('escaped')]).toEqual(['done', false]);
});
