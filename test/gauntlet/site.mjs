import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';

const CLI = join(import.meta.dirname, '../../dist/dark-factory.js');
const PASSED_ON =
  /^(PATH|LANG|JAVA_HOME|GOROOT|PYENV_VERSION|(https?|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|PIP_CERT)$/i;

/** Enough to find this user's toolchains, and none of their logins or caches. */
function environmentIn(home) {
  const managers = Object.entries({ RUSTUP_HOME: '.rustup', PYENV_ROOT: '.pyenv' })
    .map(([name, folder]) => [name, process.env[name] ?? join(homedir(), folder)])
    .filter(([, folder]) => fs.existsSync(folder));
  return {
    ...Object.fromEntries([...Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)), ...managers]),
    HOME: home,
    TMPDIR: join(home, '../tmp'),
    NO_COLOR: '1',
  };
}

/** A throwaway home with one repository in it. */
export function makeSite(folder, project) {
  const home = join(folder, 'home');
  const repo = join(home, 'cart');
  const env = environmentIn(home);
  const stateRoot = join(home, '.local/state/dark-factory');
  for (const path of [repo, env.TMPDIR]) fs.mkdirSync(path, { recursive: true });
  fs.writeFileSync(join(home, '.gitconfig'), '[user]\nname = Gauntlet\nemail = gauntlet@localhost\n');

  function start(program, args, options = {}) {
    const defaults = { cwd: repo, extendEnv: false, reject: false, all: true, stdin: 'ignore', timeout: 900_000 };
    return execa(program, args, { ...defaults, ...options, env: { ...env, ...options.env } });
  }
  const sh = (script, options) => start('bash', ['-e', '-o', 'pipefail', '-c', script], options);
  const df = (args, options) => start(process.execPath, [CLI, ...args], options);
  async function must(script, options) {
    const { failed, all, stdout } = await sh(script, options);
    if (failed) throw new Error(`${script.split('\n')[0]} failed: ${all}`);
    return stdout;
  }
  function write(path, text) {
    const full = resolve(repo, path);
    fs.mkdirSync(dirname(full), { recursive: true });
    fs.writeFileSync(full, text);
    return full;
  }
  const read = (path) => fs.readFileSync(resolve(repo, path), 'utf8');

  let lockfile;
  /** Commits these files, and no others, to main. */
  async function commit(files) {
    await must('git init --quiet --initial-branch=main; git rm -r --quiet --ignore-unmatch .');
    for (const [path, text] of Object.entries(files)) write(path, text);
    if (lockfile) write(project.lock.file, lockfile);
    else if (project.lock) lockfile = await must(project.lock.run).then(() => read(project.lock.file));
    return must("git add --all -- . ':!.factory'; git commit --quiet --allow-empty -m Start; git rev-parse HEAD");
  }

  let line;
  /** The line.yaml that `init` writes. */
  async function init(flags = []) {
    if (line) return line;
    const { all } = await df(['init', '--yes', '--no-local-model', ...flags]);
    if (!fs.existsSync(join(repo, '.factory/line.yaml'))) throw new Error(`init failed: ${all}`);
    line = read('.factory/line.yaml');
    return line;
  }

  /** What `{{name}}` stands for in a case. */
  function places() {
    const names = fs.existsSync(stateRoot) ? fs.readdirSync(stateRoot) : [];
    const state = join(stateRoot, names.find((name) => name.startsWith('cart-')) ?? 'cart');
    return { home, repo, state, line: join(repo, '.factory'), cli: CLI, tmp: env.TMPDIR };
  }

  return { folder, home, repo, project, sh, df, must, write, read, commit, init, places };
}
