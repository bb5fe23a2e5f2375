import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runRepro } from '../../../harness/engine/findings/run-repro.ts';
import { cellFor } from '../../../harness/engine/sandbox/policy.ts';
import { eventually } from '../../support/project.ts';
import { hasSandbox } from '../../support/sandbox.ts';
import { scratch } from '../../system/support.ts';
import { confinedProject } from './support.ts';

const SECRET = 'made-up-secret';

async function listen(address) {
  const server = createServer((socket) => socket.on('error', () => {}).end()).listen(address);
  onTestFinished(() => server.close());
  await once(server, 'listening');
  return server.address();
}

describe.skipIf(!hasSandbox)('a confined command', () => {
  test('finds no secret anywhere in the home, and can write only to its checkout and /tmp', async () => {
    const secrets = `.ssh/id .aws/credentials .netrc .claude.json .codex/auth.json .bash_history moved/gh/hosts.yml
      kube.yaml dotfiles/gnupg/key .mine/token .local/state/dark-factory/other-line/ledger .cache/huggingface/token`;
    const project = confinedProject({
      home: { ...Object.fromEntries(secrets.split(/\s+/).map((path) => [path, SECRET])), notes: 'plain' },
      files: { 'api/code': '' },
    });
    const mine = { use: 'command', run: 'true', login: ['.mine/token'] };
    project.configure({ agents: { ...project.settings.agents, mine } });
    fs.symlinkSync('dotfiles/gnupg', join(project.home, '.gnupg'));
    vi.stubEnv('XDG_CONFIG_HOME', join(project.home, 'moved'));
    vi.stubEnv('KUBECONFIG', join(project.home, 'kube.yaml'));
    for (const path of ['.env', 'api/.env.local', '.git/note', '.factory/auditor-inbox/a', '.factory/runs/1/a'])
      project.write(path, SECRET);
    project.write('.factory/script.sh', 'echo script');
    const { output, checkout } = await project.open();

    const seen = await output(`grep -rls ${SECRET} ~/ "$XDG_CACHE_HOME" ${project.home}/.ssh --exclude='*.log'
      cat ~/notes; echo; sh ~/my*/.factory/script.sh; git log --format=%s
      for path in ~/new ~/my*/app.txt ~/my*/.factory/line.yaml ~/my*/.git/objects ~/my*/.factory/inbox ../new /usr/new /tmp/own own
      do touch "$path" 2>/dev/null && echo "wrote $path"; done; true`);
    expect(seen.split('\n')).toEqual(['plain', 'script', 'Start', 'wrote /tmp/own', 'wrote own']);
    expect(fs.existsSync(join(checkout.folder, 'own'))).toBe(true);
  });

  test('does not see a .env that is made between two commands, or served through a pipe', async () => {
    const project = confinedProject({ files: { '.env.example': 'tracked' } });
    const { output } = await project.open();
    const look = 'cd ~/my*; cat .env.example .env.local 2>/dev/null; test -p .env && echo pipe';
    expect(await output(look)).toBe('tracked');
    project.write('.env.local', SECRET);
    execFileSync('mkfifo', [join(project.repo, '.env')]);
    expect(await output(look)).toBe('tracked');
  });

  test('does not see an inbox that is made while it runs, even in a writable home', async () => {
    const project = confinedProject({ line: { sandbox: { writable: '~' } } });
    const { output } = await project.open();
    const seen = output(
      'touch ~/ready; until [ -e ~/go ]; do sleep 0.02; done; ls ~/my*/.factory; mv ~/.local ~/moved',
    );
    await eventually(() => project.exists(join(project.home, 'ready')));
    project.write('.factory/auditor-feedback/answer.md', SECRET);
    project.write(join(project.home, 'go'), '');
    expect(await seen).toMatch(/^line\.yaml\nmv: .*busy/);
  });

  test('that is `setup` or an agent does not see a login that is replaced or made while it runs', async () => {
    const setup = 'touch ~/marks/ready; until [ -e ~/marks/go ]; do sleep 0.02; done; grep -rs . ~/.[cnr]* ~/notes';
    const project = confinedProject({
      home: { '.claude.json': SECRET, next: SECRET, notes: 'plain', '.npmrc': `fund=false\n_auth=${SECRET}` },
      line: { setup, sandbox: { writable: '~/marks' } },
    });
    const inHome = (path) => join(project.home, path);
    const opening = project.open();
    await eventually(() => project.exists(inHome('marks/ready')));
    fs.renameSync(inHome('next'), inHome('.claude.json'));
    for (const path of ['.netrc', 'marks/go']) project.write(inHome(path), SECRET);
    await opening;
    expect(project.read(inHome('setup.log')).match(/(?<=:).*/g)).toEqual(['fund=false', 'plain']);
  });

  test('reaches only the sockets that the line opens, and with no network not even loopback', async () => {
    const project = confinedProject();
    const [closed, opened] = ['closed.sock', 'opened.sock'].map((name) => join(project.home, name));
    const [{ port }] = await Promise.all([{ port: 0, host: '127.0.0.1' }, closed, opened].map(listen));
    const script = `node -e 'for (const [name, to] of [["closed", "${closed}"], ["opened", "${opened}"], ["port", { port: ${port}, host: "127.0.0.1" }]])
      net.connect(to, () => console.log(name)).on("error", () => {}).resume()' | sort | xargs`;
    expect(await (await project.open()).output(script)).toBe('port');
    project.configure({
      sandbox: { sockets: '~/opened.sock', network: false },
      setup: `: >/dev/tcp/127.0.0.1/${port}`,
    });
    const { output, failedSetup } = await project.open();
    expect([await output(script), failedSetup]).toEqual(['opened', undefined]);
  });

  test('sees of /tmp only what its line or its PATH names', async () => {
    const [named, onPath, other] = [scratch(), scratch(), scratch()];
    const project = confinedProject();
    for (const folder of [named, onPath, other]) fs.writeFileSync(join(folder, 'tool'), 'echo found', { mode: 0o755 });
    vi.stubEnv('PATH', `${onPath}:${process.env.PATH}`);
    const { output } = await project.open();
    expect(await output(`sh "${named}/tool"; tool; cd /; test -e .${other} || echo unseen`)).toBe(
      'found\nfound\nunseen',
    );
  });

  test('works from a linked worktree, and can fetch submodules in setup', async () => {
    const project = confinedProject({ line: { setup: 'git -c protocol.file.allow=always submodule update --init' } });
    const [library, linked] = ['library', 'linked'].map((name) => join(project.home, name));
    project.git('clone', '--quiet', '.', library);
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'vendor');
    const commit = project.commit();
    project.git('worktree', 'add', '--detach', linked);
    fs.cpSync(join(project.repo, '.factory'), join(linked, '.factory'), { recursive: true });
    project.write('.env', SECRET);
    const { output } = await project.open('judge', commit, linked);
    const seen = await output(
      'head -1 vendor/app.txt; git status --short; ls ~/my*/.git; cat ~/my*/.env 2>/dev/null; true',
    );
    expect(seen).toBe('one');
  });

  test('that is refused a write names the key to set, and as a repro proves nothing', async () => {
    const project = confinedProject();
    const { output, site, checkout } = await project.open();
    expect(await output('touch ~/new')).toContain('`sandbox.writable`');
    const repro = await runRepro(site, checkout, project.git('rev-parse', 'HEAD'), 'touch "$SCRATCH/new"');
    expect(repro.broken).toContain('sandbox');
  });
});

test('`copy` does not write through a link that a candidate committed', async () => {
  const project = confinedProject({ home: { 'outside/local': 'mine' }, line: { sandbox: 'none' } });
  fs.symlinkSync(join(project.home, 'outside'), join(project.repo, 'config'));
  fs.symlinkSync(join(project.home, 'outside/local'), join(project.repo, 'single'));
  project.git('add', 'config', 'single');
  project.commit();
  for (const name of ['config', 'single']) fs.unlinkSync(join(project.repo, name));
  for (const path of ['config/local', 'single']) project.write(path, 'copied');
  project.configure({ copy: ['config/local', 'single'] });
  await project.open();
  expect(project.read(join(project.home, 'outside/local'))).toBe('mine');
});

test('line.yaml cannot open the state folder, an inbox or its own rules', async () => {
  const project = confinedProject();
  const { site, checkout } = await project.open();
  const needs = { kind: 'command', home: checkout.home, readable: [], writable: [], lines: [] };
  for (const [key, path, why] of [
    ['readable', '~/.local/state/dark-factory/keys', 'state folder'],
    ['logins', 'auditor-feedback', 'inboxes'],
    ['writable', '.', 'inboxes'],
    ['writable', 'gates', 'their own rules'],
    ['readable', '/run', 'sandbox.sockets'],
    ['writable', '/', 'undo the sandbox'],
  ]) {
    const config = { ...site.config, sandbox: { ...site.config.sandbox, [key]: [path] } };
    expect(() => cellFor({ ...site, config }, needs)).toThrow(new RegExp(`"sandbox.${key}".*${why}`));
  }
});
