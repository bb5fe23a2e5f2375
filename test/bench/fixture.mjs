import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const CLI = join(import.meta.dirname, '../../dist/dark-factory.js');

export const makeHome = () => mkdtempSync(join(tmpdir(), 'dark-factory-bench-'));

export const environmentIn = (home) => ({ PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home });

export const numbered = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1));

export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

export const answer = (text) => `printf -- '${text}' >"$DF_OUT"`;
const AGENTS = {
  architect: answer('- [ ] T1 Add a file\\n  - accept: it is there\\n'),
  // Each run's change must be new, or its reviews would be reused.
  forge: `echo $RANDOM $RANDOM >"$DF_TASK.txt"; ${answer('---\\nstatus: done\\n---\\nDone.\\n')}`,
  crucible: answer('---\\nverdict: CLEARED\\n---\\n'),
  skeptic: answer('---\\nverdict: SATISFIED\\n---\\n'),
  auditor: answer('---\\nverdict: APPROVED\\n---\\n'),
};

/** A repository of `files` files, with a dark line whose agents and tests are instant. */
export function makeRepository(home, { files = 20, committed = {}, extra = {}, agents = {}, settings = {} } = {}) {
  const cwd = join(home, 'project');
  const env = environmentIn(home);
  function write(path, text) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@localhost', ...args], { cwd, env });
  for (let at = 0; at < files; at++) write(`src/${at % 97}/${at}.js`, `export const value = ${at};\n`.repeat(40));
  for (const [path, text] of Object.entries(committed)) write(path, text);
  git('init', '--quiet');
  git('add', '--all');
  git('-c', 'gc.auto=0', 'commit', '--quiet', '-m', 'Start');
  git('gc', '--quiet');

  const line = {
    verify: [{ run: 'printf "1..1\\nok 1\\n" >"$DF_REPORT"' }],
    agents: Object.fromEntries(
      Object.entries({ ...AGENTS, ...agents }).map(([name, run]) => [name, run.use ? run : { use: 'command', run }]),
    ),
    personas: Object.fromEntries(Object.keys(AGENTS).map((name) => [name, name])),
    autonomy: 'dark',
    ...settings,
  };
  for (const [path, text] of Object.entries({ '.factory/line.yaml': JSON.stringify(line), ...extra }))
    write(path, text);
  const df = (...args) => execFileSync(process.execPath, [CLI, ...args], { cwd, env, stdio: 'pipe' });
  return { cwd, df, git };
}
