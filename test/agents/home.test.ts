import { readdirSync, statSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { BUILD, eventually, makeProject } from '../support/project.ts';
import { awaits, makeUser } from './support.ts';

const LIST = 'cd ~ && find . -type f | sort >"$DF_OUT"';
const login = (token, expiresAt) => JSON.stringify({ accessToken: token, expiresAt });
const saves = (text) => `printf %s '${text}' >~/.acme/login.json`;
const ACME = { login: ['.acme/login.json'] };

test('a home holds the agent’s own login, and nothing leads back to the real one', async () => {
  const user = makeUser();
  for (const path of ['.acme/login.json', '.acme/AGENTS.md', '.codex/auth.json', '.ssh/id']) user.write(path, '{}');
  const env = { XDG_CONFIG_HOME: user.home, CODEX_HOME: user.home };
  const { answer } = await user.run(`${LIST}; echo $XDG_CONFIG_HOME$CODEX_HOME >>"$DF_OUT"`, {
    login: ['.acme'],
    options: { env },
  });
  expect(answer.split('\n')).toEqual(['./.acme/login.json', './.gitconfig', './.profile', './.zprofile']);
});

test('a command that names a known CLI gets its login from where the user keeps it, unless given a key', async () => {
  const user = makeUser();
  user.install('codex', LIST);
  for (const path of ['elsewhere/auth.json', 'elsewhere/AGENTS.md', '.claude/.credentials.json'])
    user.write(path, '{}');
  vi.stubEnv('CODEX_HOME', `${user.home}/elsewhere`);
  const found = async (env) =>
    (await user.run('codex exec --model claude -', { options: { env } })).answer.match(/auth|AGENTS|claude/g);
  expect(await found({})).toEqual(['auth']);
  expect(await found({ CODEX_API_KEY: 'dummy' })).toBeNull();
});

test('what the run line names in the home is found, but not a CLI’s instructions', async () => {
  const user = makeUser();
  for (const path of ['a/one', 'two', 'a/three', '.claude/CLAUDE.md']) user.write(path, `${path} `);
  const { answer } = await user.run(
    'cat ~/a/one "$HOME/two" "$HOME"/a/three ~/.claude/CLAUDE.md >"$DF_OUT"; touch ~/new',
  );
  expect([answer, user.has('new')]).toEqual(['a/one two a/three', false]);
});

test('git commits, and a login shell keeps the PATH', async () => {
  const user = makeUser();
  user.install('tool', 'echo found');
  expect(
    (await user.run('git init -q && git commit -q --allow-empty -m x && bash -lc tool >"$DF_OUT"')).answer,
  ).toMatch(/found$/);
});

describe('a refreshed login', () => {
  function loggedIn(text = login('first', 1)) {
    const user = makeUser();
    user.write('.acme/login.json', text);
    return user;
  }

  test('is kept, privately, even when the call is aborted', async () => {
    const user = loggedIn();
    const stop = new AbortController();
    const script = `save() { ${saves(login('second', 2))}; exit; }; trap save TERM; touch "$USERS/ready"; sleep 300 & wait`;
    const running = user.run(script, { ...ACME, options: { signal: stop.signal } });
    await eventually(() => user.has('ready'));
    stop.abort(new Error('Stopped'));
    await expect(running).rejects.toThrow('Stopped');
    expect(user.read('.acme/login.json')).toBe(login('second', 2));
    expect(statSync(`${user.home}/.acme/login.json`).mode & 0o777).toBe(0o600);
  });

  test('reaches an attempt that is still running', async () => {
    const user = loggedIn();
    const waiting = user.run('until grep second ~/.acme/login.json >"$DF_OUT"; do sleep 0.05; done', ACME);
    await user.run(saves(login('second', 2)), ACME);
    expect((await waiting).answer).toBe(login('second', 2));
  });

  test('is not replaced by an older one that is written later', async () => {
    const user = loggedIn();
    const slow = user.run(`${awaits('go')}; ${saves(login('older', 2))}`, ACME);
    await user.run(saves(login('newer', 3)), ACME);
    user.write('go', '');
    await slow;
    expect(user.read('.acme/login.json')).toBe(login('newer', 3));
  });

  test('of each of two accounts in one file is kept', async () => {
    const accounts = (a, b) => JSON.stringify({ a: { refresh: a }, b: { refresh: b } });
    const user = loggedIn(accounts('a1', 'b1'));
    await Promise.all([accounts('a2', 'b1'), accounts('a1', 'b2')].map((text) => user.run(saves(text), ACME)));
    expect(JSON.parse(user.read('.acme/login.json'))).toEqual(JSON.parse(accounts('a2', 'b2')));
  });

  test.each([saves(''), saves('{"accessTo'), saves('{}'), saves(login('', 9)), 'rm ~/.acme/login.json'])(
    'is not %s',
    async (script) => {
      const user = loggedIn();
      await user.run(script, ACME);
      expect(user.read('.acme/login.json')).toBe(login('first', 1));
    },
  );

  test('that another attempt got first puts the refused one off, where a bad login parks it', async () => {
    const user = loggedIn();
    const refused = 'echo Error: invalid_grant; exit 1';
    expect((await user.run(refused, ACME)).trouble.kind).toBe('setup');
    const [loser] = await Promise.all([refused, saves(login('second', 2))].map((script) => user.run(script, ACME)));
    expect(loser.trouble.kind).toBe('limit');
  });

  test.each([['resume'], ['doctor', '--offline']])('outlives kill -9, and %s clears the copy away', async (...verb) => {
    // In a sandbox, the agent would die with the engine.
    const project = makeProject({ line: { sandbox: 'none' } });
    const real = project.write(`${project.home}/.acme/login.json`, login('first', 1));
    const orphan = `echo ~ >"$SCRATCH/home"; ${awaits('go')}; ${saves(login('second', 2))}; touch "$SCRATCH/saved"; sleep 300`;
    const script = `USERS=$SCRATCH; if [ ! -e "$SCRATCH/go" ]; then ${orphan}; fi\n${BUILD}`;
    project.configure({ agents: { ...project.settings.agents, forge: { ...project.play('forge', script), ...ACME } } });
    const running = project.df('run', 'Goal');
    const home = await eventually(() => project.exists(`${project.home}/home`) && project.read(`${project.home}/home`));
    running.kill('SIGKILL');
    await running;
    project.write(`${project.home}/go`, '');
    await eventually(() => project.exists(`${project.home}/saved`));
    await project.df(...verb);
    expect([project.read(real), project.exists(home.trim())]).toEqual([login('second', 2), false]);
    expect(readdirSync(`${project.home}/.local/state/dark-factory/agents/homes`)).toEqual([]);
  });

  test('does not undo a logout', async () => {
    const user = loggedIn();
    await user.run(`rm "$USERS/.acme/login.json"; ${saves(login('second', 2))}`, ACME);
    expect(user.has('.acme/login.json')).toBe(false);
  });
});
