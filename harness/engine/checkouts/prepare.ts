import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';
import { allowedEnvironment } from '../../system/environment.ts';
import { type Ending, runProcess } from '../../system/process.ts';
import { sha256 } from '../../system/text.ts';
import { copySource, type Site } from '../line/site.ts';

/** The one way that project code is run: `setup`, `verify`, a task's `check`, and a gate's `confined`. */
export function runProjectCommand(site: Site, cwd: string, line: string, log: string, extra = {}): Promise<Ending> {
  const env = { ...allowedEnvironment(site.config.env), CI: 'true', ...extra };
  // Without these options, a failure early in a pipeline or a list of lines would be lost.
  const command: [string, ...string[]] = ['bash', '--norc', '-e', '-o', 'pipefail', '-c', line];
  return runProcess({ command, cwd, env, log, signal: site.signal, groups: site.groups });
}

/** Makes `checkout` a clean copy of `commit` with `copy` and `setup` applied. Returns how `setup` ended, if it failed. */
export async function prepare(site: Site, checkout: Checkout, commit: string): Promise<Ending | undefined> {
  const { setup, copy } = site.config;
  const inputs = setup && (await (await import('./setup-inputs.ts')).setupInputs(site, commit));
  const key = sha256(JSON.stringify([setup, inputs, copy]));
  const isWarm = checkout.notes.setup === key;
  if (!isWarm) checkout.note({ kept: [], setup: undefined });
  await checkout.reset(commit);
  for (const path of copy) {
    cpSync(copySource(site.repository, path), join(checkout.folder, path), { recursive: true, dereference: true });
  }
  if (isWarm) return undefined;

  if (setup) site.notice('running setup in a fresh checkout');
  const ending = setup ? await runProjectCommand(site, checkout.folder, setup, site.logFor('setup')) : undefined;
  const failed = ending && ending.exitCode !== 0 ? ending : undefined;
  const added = setup || copy.length > 0;
  checkout.note({ kept: added ? await checkout.untracked() : [], setup: failed ? undefined : key });
  // Undoes what setup did to tracked files, such as a rewritten lockfile.
  if (added) await checkout.reset(commit);
  return failed;
}
