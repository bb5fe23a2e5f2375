import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { prepare } from '../../../harness/engine/checkouts/prepare.ts';
import { runProjectCommand } from '../../../harness/engine/checkouts/project-command.ts';
import { requireConfig } from '../../../harness/engine/line/bundle.ts';
import { readSources } from '../../../harness/engine/line/files.ts';
import { findLine } from '../../../harness/engine/line/folders.ts';
import { repositoryOf } from '../../../harness/engine/line/site.ts';
import { Checkout } from '../../../harness/system/checkout.ts';
import { makeProject } from '../../support/project.ts';

const MOVING = /^(XDG_|CARGO_|GOPATH|GRADLE_|PNPM_|PIP_|npm_config|NPM_CONFIG|CLAUDE_|CODEX_|SSH_|DOCKER_|TMUX)/;

/** A project under the default sandbox, driven in this process. `home` is the files of its throwaway home. */
export function confinedProject({ home = {}, line = {}, files = {} } = {}) {
  const project = makeProject({ files, line: { sandbox: 'required', ...line } });
  for (const [path, text] of Object.entries(home)) project.write(join(project.home, path), text);
  for (const name of Object.keys(process.env).filter((one) => MOVING.test(one))) vi.stubEnv(name, undefined);
  for (const name of ['HOME', 'SCRATCH']) vi.stubEnv(name, project.home);
  onTestFinished(() => vi.unstubAllEnvs());

  async function open(name = 'judge', commit = project.git('rev-parse', 'HEAD'), from = project.repo) {
    const line = findLine(from);
    const config = requireConfig(readSources(line.folder));
    const repository = await repositoryOf(line, config);
    const logFor = (role) => join(project.home, `${role}.log`);
    const site = { line, config, repository, logFor, notice() {}, signal: new AbortController().signal };
    const checkout = new Checkout(repository, join(line.checkouts, name));
    const failedSetup = await prepare(site, checkout, commit);
    const run = (script) => runProjectCommand(site, checkout, { line: `set +e\n${script}`, log: logFor('command') });
    return { site, checkout, failedSetup, run, output: async (script) => (await run(script)).output };
  }
  return { ...project, open };
}
