import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

/** The further forms of each case take minutes, and run with DF_EXHAUSTIVE=1. */
export const further = (cases) => (process.env.DF_EXHAUSTIVE ? cases : []);
export const furtherTest = process.env.DF_EXHAUSTIVE ? test : () => undefined;

const PRELUDE = `git() { command git -c protocol.file.allow=always -c user.name=Test -c user.email=test@localhost "$@"; }
commit() { git add -A -- . ':!.factory'; git commit -qm "\${1:-Change}" --allow-empty; }`;

/** Runs a script in a project's repository, as its operator. */
export const shell = ({ repo, env }, script) =>
  execFileSync('bash', ['--norc', '-ec', `${PRELUDE}\n${script}`], {
    cwd: repo,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

/** Runs one task, delivers it and verifies the run. Returns the run's report. */
export async function cycle(project, ...line) {
  const tasks = project.write(`${project.home}/tasks.md`, '- [ ] T1 Add a file\n');
  const report = await project.json('run', '--tasks', tasks, ...line);
  expect(report, report.reason ?? report.error).toMatchObject({ exitCode: 0, state: 'done' });
  const delivered = await project.json('deliver', ...line);
  expect(delivered, delivered.error).toMatchObject({ exitCode: 0, delivered: expect.any(String) });
  expect(await project.json('verify', ...line)).toMatchObject({ ok: true, problems: [] });
  return { ...report, stderr: report.stderr + delivered.stderr };
}
