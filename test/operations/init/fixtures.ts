import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { parseTestReport } from '../../../harness/artifacts/test-report.ts';
import { findOnPath } from '../../../harness/system/path.ts';

const BASICS = ['git', 'bash', 'awk', 'tee', 'find', 'mkdir', 'mv'].map((name) => [name, findOnPath(name)]);

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'df init '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o755 });
  }
  return folder;
}

export function repoWith(files) {
  const repo = folderWith(files);
  execFileSync('git', ['init', '--quiet'], { cwd: repo });
  execFileSync('git', ['add', '--all'], { cwd: repo });
  return repo;
}

/** Leaves on PATH only Node, git, the shell's basics and these stand-ins, each a name and its bash script. */
export function usePath(programs = {}) {
  const scripts = Object.entries(programs).map(([name, script]) => [name, `#!/usr/bin/env bash\n${script}\n`]);
  const bin = folderWith(Object.fromEntries(scripts));
  for (const [name, path] of [...BASICS, ['node', process.execPath]]) symlinkSync(path, join(bin, name));
  vi.stubEnv('PATH', bin);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A stand-in's script that prints these lines and exits so. */
export const printing = (lines, status = 0) => `printf '%s\\n' ${lines.map((l) => `'${l}'`).join(' ')}; exit ${status}`;

export function runVerify(repo, command) {
  const report = join(folderWith({}), 'report.xml');
  const env = { PATH: process.env.PATH, DF_REPORT: report };
  const { status, stdout } = spawnSync('bash', ['--norc', '-e', '-o', 'pipefail', '-c', command], {
    cwd: repo,
    env,
    encoding: 'utf8',
  });
  const results = () => {
    const { cases, problems } = parseTestReport(existsSync(report) ? readFileSync(report, 'utf8') : '');
    return [...cases.map(({ status, id }) => `${status} ${id}`), ...problems];
  };
  return { status, stdout, report, results };
}
