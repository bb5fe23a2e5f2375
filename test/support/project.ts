import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { remove } from '../../harness/system/files.ts';
import { hasSandbox } from './sandbox.ts';

export const ROOT = join(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/dark-factory.js');

const answer = (text) => `cat >"$DF_OUT" <<'ANSWER'\n${text}\nANSWER\n`;

/** Shell snippets that play a persona. */
export const plan = answer;
export const briefing = (status = 'done', body = 'Did it.') => answer(`---\nstatus: ${status}\n---\n${body}`);
export const reviewText = (verdict, findings = [], extra = {}) =>
  `---\n${stringify({ ...extra, verdict, findings })}---\nReasoning.\n`;
export const review = (verdict, findings = []) => answer(reviewText(verdict, findings));

/** Plays the first snippet at attempt 1, the second at attempt 2, and the last from then on. */
export const inTurn = (...turns) =>
  `case $DF_ATTEMPT in\n${turns.map((turn, at) => `${at === turns.length - 1 ? '*' : at + 1})\n${turn}\n;;`).join('\n')}\nesac\n`;

export const BUILD = `echo "$DF_TASK $DF_ATTEMPT" >"$DF_TASK.txt"\n${briefing()}`;
export const HIGH = { severity: 'high', claim: 'It is wrong' };
export const MEDIUM = { severity: 'medium', claim: 'It could be better' };

const HONEST = {
  architect: plan('- [ ] T1 Add a file\n  - accept: the file is there'),
  forge: BUILD,
  crucible: review('CLEARED'),
  skeptic: review('SATISFIED'),
  auditor: review('APPROVED'),
};

// One real test, quick enough to run hundreds of times: it fails while a file called "broken" exists.
const SUITE = `echo 1..1
if [ -e broken ]; then echo 'not ok 1 - nothing is broken'; exit 1; fi
echo 'ok 1 - nothing is broken'
`;

/**
 * A real repository with a dark line, whose personas are shell scripts that approve everything unless `agents` gives
 * another snippet, or an agent's settings. Scripts can leave marks in "$SCRATCH".
 */
export function makeProject({ agents = {}, line = {}, files = {}, branch = 'main' } = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'dark-factory-test-')));
  const repo = join(home, 'my projét');
  const children = [];
  onTestFinished(async () => {
    for (const child of children) child.kill('SIGTERM');
    await Promise.all(children);
    remove(home);
  });
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin`,
    HOME: home,
    TMPDIR: home,
    SCRATCH: home,
    GIT_CONFIG_NOSYSTEM: '1',
  };

  function write(path, text) {
    const full = path.startsWith('/') ? path : join(repo, path);
    fs.mkdirSync(dirname(full), { recursive: true });
    fs.writeFileSync(full, text);
    return full;
  }
  const read = (path) => fs.readFileSync(path.startsWith('/') ? path : join(repo, path), 'utf8');
  const git = (...args) => execFileSync('git', args, { cwd: repo, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  function commit(changes = {}, message = 'Change') {
    for (const [path, text] of Object.entries(changes)) git('add', '--force', write(path, text));
    git('-c', 'user.name=Test', '-c', 'user.email=test@localhost', 'commit', '--quiet', '--allow-empty', '-m', message);
    return git('rev-parse', 'HEAD');
  }

  /** Sets what a persona does from now on. Each call's inputs and prompt are kept for `seen`. */
  function play(persona, snippet) {
    const keep = `seen="$SCRATCH/seen/$DF_PERSONA-$DF_TASK-$DF_ATTEMPT"; mkdir -p "$seen"
for input in "$DF_INPUTS"/*; do [ ! -f "$input" ] || cat "$input" >"$seen/$(basename "$input")"; done
 cat >"$seen/prompt"; echo "$DF_PERSONA$(printf ' %s' $DF_TASK $DF_ATTEMPT)" >>"$SCRATCH/calls"`;
    return { use: 'command', run: `bash ${write(join(home, `${persona}.sh`), `${keep}\n${snippet}`)}` };
  }
  const cast = Object.entries({ ...HONEST, ...agents });
  const settings = {
    verify: [{ run: 'echo >>"$SCRATCH/suites"; sh suite.sh >"$DF_REPORT"' }],
    agents: Object.fromEntries(cast.map(([name, part]) => [name, typeof part === 'string' ? play(name, part) : part])),
    personas: Object.fromEntries(cast.map(([name]) => [name, name])),
    autonomy: 'dark',
    env: ['SCRATCH'],
    sandbox: hasSandbox ? { writable: [home] } : 'none',
  };
  const configure = (changes) => write('.factory/line.yaml', stringify(Object.assign(settings, changes)));

  fs.mkdirSync(repo);
  git('init', '--quiet', `--initial-branch=${branch}`);
  commit({ 'suite.sh': SUITE, 'app.txt': 'one\ntwo\nthree\n', ...files }, 'Start');
  configure(line);

  /** Starts the program. Await it for `{ exitCode, stdout, stderr, all }`. */
  function df(...args) {
    const child = execa(process.execPath, [CLI, ...args], {
      cwd: repo,
      env,
      extendEnv: false,
      reject: false,
      all: true,
      stdin: 'ignore',
    });
    children.push(child);
    return child;
  }
  /** The program's JSON report, with `exitCode` and `stderr` beside its keys. */
  async function json(...args) {
    const { stdout, stderr, exitCode } = await df(...args, '--json');
    return { ...JSON.parse(stdout), exitCode, stderr };
  }

  const lines = (name) => (fs.existsSync(join(home, name)) ? read(join(home, name)).split('\n').slice(0, -1) : []);
  const stateRoot = join(home, '.local/state/dark-factory');
  const state = (...parts) =>
    join(
      stateRoot,
      fs.readdirSync(stateRoot).find((name) => name !== 'agents'),
      ...parts,
    );
  return {
    ...{ home, repo, env, settings, write, read, git, commit, play, configure, df, json, state },
    exists: (path) => fs.existsSync(path.startsWith('/') ? path : join(repo, path)),
    /** Each agent call so far, such as "forge T1 2". */
    calls: () => lines('calls'),
    suiteRuns: () => lines('suites').length,
    /** What one call was given: seen('forge-T1-2', 'verdict.md'). With no file, the names of its inputs. */
    seen: (call, file) =>
      file
        ? read(join(home, 'seen', call, file))
        : fs.readdirSync(join(home, 'seen', call)).filter((name) => name !== 'prompt'),
    entries: (run = 1) =>
      read(state('runs', String(run), 'ledger.jsonl'))
        .split('\n')
        .slice(0, -1)
        .map((record) => JSON.parse(record).entry),
    filesOn: (ref) => git('ls-tree', '-r', '--name-only', ref).split('\n'),
  };
}

/** Polls until `probe` gives something. */
export async function eventually(probe) {
  for (const until = Date.now() + 30_000; Date.now() < until; await sleep(40)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Never came true: ${probe}`);
}
