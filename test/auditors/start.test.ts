import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa, execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';

const auditors = resolve(import.meta.dirname, '../../auditors');

/** A line's folder, and a PATH with nothing but the scripts' own needs, so that no installed agent can start. */
function makeLine() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'auditor é ')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [line, bin, workspaces] = ['line', 'bin', 'workspaces'].map((name) => join(root, name));
  for (const folder of [bin, join(line, 'auditor-inbox'), join(line, 'auditor-feedback')]) {
    mkdirSync(folder, { recursive: true });
  }
  for (const tool of ['bash', 'cat', 'dirname', 'mkdir']) {
    symlinkSync(execaSync('bash', ['-c', `command -v ${tool}`]).stdout, join(bin, tool));
  }
  return {
    line,
    workspaces,
    install: (cli) => writeFileSync(join(bin, cli), `#!/bin/sh\nprintf '%s\\0' "$PWD" "$@"\nexit 7\n`, { mode: 0o755 }),
    start: (name, args = [], env = { DF_WORKSPACES: workspaces }) =>
      execa('bash', [join(auditors, name, 'start.sh'), ...args], {
        cwd: line,
        env: { PATH: bin, ...env },
        extendEnv: false,
        reject: false,
      }),
  };
}

describe.each([
  {
    name: 'claude-code',
    cli: 'claude',
    npm: '@anthropic-ai/claude-code',
    folder: '.',
    grants: ({ workspaces }) => [`Read(/${workspaces}/**)`, 'Edit(./auditor-feedback/**)', '--safe-mode', 'manual'],
  },
  {
    name: 'gemini-cli',
    cli: 'gemini',
    npm: '@google/gemini-cli',
    folder: 'auditor-feedback',
    grants: ({ line, workspaces }) => [join(line, 'auditor-inbox'), workspaces],
  },
  {
    name: 'codex',
    cli: 'codex',
    npm: '@openai/codex',
    folder: '.',
    grants: ({ line }) => [join(line, 'auditor-feedback'), 'workspace-write', 'on-request'],
  },
])('$name', ({ name, cli, npm, folder, grants }) => {
  test('hands over to the CLI with the shared prompt, narrow permissions and the extra arguments', async () => {
    const setup = makeLine();
    setup.install(cli);
    const { stdout, exitCode } = await setup.start(name, ['--model', 'two words']);
    const [cwd, ...args] = stdout.split('\0').slice(0, -1);
    const session = readFileSync(join(auditors, 'session.md'), 'utf8');

    expect(args).toContain(`${session}\nInbox: ${setup.line}/auditor-inbox\nFeedback: ${setup.line}/auditor-feedback`);
    expect(args).toEqual(expect.arrayContaining(grants(setup)));
    expect(args.slice(-2)).toEqual(['--model', 'two words']);
    expect(args.join(' ')).not.toMatch(/danger|bypass|yolo|skip-trust/i);
    expect(cwd).toBe(join(setup.line, folder));
    expect(existsSync(setup.workspaces)).toBe(true);
    expect(exitCode).toBe(7);
  });

  test('names the install command when the CLI is missing', async () => {
    expect(await makeLine().start(name)).toMatchObject({
      exitCode: 2,
      stderr: `${cli} is not on PATH. Install it with: npm install -g ${npm}`,
    });
  });

  test('names the right command when run by hand', async () => {
    const { failed, stderr } = await makeLine().start(name, [], {});
    expect(failed).toBe(true);
    expect(stderr).toContain('dark-factory auditor');
  });
});
