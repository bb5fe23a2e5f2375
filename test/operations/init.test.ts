import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findOnPath } from '../../harness/system/path.ts';
import { makeProject } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';

const NODE_PROJECT = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
  'a.test.js': "require('node:test').test('adds', () => require('node:assert').equal(1 + 1, 2));",
};

/** A project with no line, and a PATH that holds only the basic tools and `programs`. */
function bare(files, programs = []) {
  const project = makeProject({ files });
  rmSync(`${project.repo}/.factory`, { recursive: true });
  const bin = `${project.home}/bin`;
  for (const name of ['placeholder', ...programs]) chmodSync(project.write(`${bin}/${name}`, '#!/bin/sh\n'), 0o755);
  for (const tool of ['git', 'bash', 'sh', 'env', 'cat', 'awk', 'tsort', 'npm', 'bwrap'])
    symlinkSync(findOnPath(tool), `${bin}/${tool}`);
  symlinkSync(process.execPath, `${bin}/node`);
  project.env.PATH = bin;
  return project;
}

// `init` writes a line that asks for the sandbox, and tries it.
describe.skipIf(!hasSandbox)('init', () => {
  test('with no agent installed, the line it writes works as written, by inbox', async () => {
    const project = bare(NODE_PROJECT);
    expect((await project.json('run', 'Goal')).error).toContain('dark-factory init');
    expect(await project.json('init')).toMatchObject({ exitCode: 0, check: { ok: true, tests: { total: 1 } } });
    expect((await project.json('doctor')).ok).toBe(true);
    expect(await project.json('run', 'Goal')).toMatchObject({ state: 'waiting', step: 'architect' });
    expect(project.git('status', '--porcelain', '-uall')).toBe('?? .factory/line.yaml');
    expect(await project.json('init')).toMatchObject({ exitCode: 2, error: expect.stringContaining('--force') });
  });

  test('an installed model server plays the Skeptic, and without it the one agent does', async () => {
    const project = bare(NODE_PROJECT, ['claude', 'ollama']);
    expect((await project.json('init')).personas).toMatchObject({ forge: 'claude', skeptic: 'local' });
    expect((await project.json('init', '--force', '--no-local-model')).personas).toMatchObject({
      forge: 'claude',
      skeptic: 'claude',
    });
    rmSync(`${project.home}/bin/claude`);
    expect(await project.json('run', 'Goal')).toMatchObject({
      exitCode: 2,
      error: expect.stringContaining('npm install -g'),
    });
  });

  test('with no test command to be found, it asks for one and tries it', async () => {
    const project = bare({});
    expect(await project.json('init')).toMatchObject({ exitCode: 2, error: expect.stringContaining('--verify') });
    expect((await project.json('init', '--verify', 'sh missing.sh')).exitCode).toBe(1);
    expect((await project.json('init', '--verify', 'sh suite.sh', '--line', 'lines/mine')).exitCode).toBe(0);
    expect((await project.df('--line', 'lines/mine', 'run', 'Goal')).stdout).toContain(
      'dark-factory next 1 --line lines/mine',
    );
  });
});
