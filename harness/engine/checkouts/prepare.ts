import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';
import { allowedEnvironment } from '../../system/environment.ts';
import { type Ending, runProcess } from '../../system/process.ts';
import { sha256 } from '../../system/text.ts';
import { copySource, type Site } from '../line/site.ts';
import { cellFor } from '../sandbox/policy.ts';

export interface ProjectCommand {
  line: string;
  log: string;
  env?: Record<string, string | undefined>;
  /** Folders besides the checkout that it writes to. */
  writable?: string[];
  isSetup?: boolean;
}

/** The one way that project code is run: `setup`, `verify`, a task's `check`, a repro and a gate's `confined`. */
export function runProjectCommand(site: Site, checkout: Checkout, given: ProjectCommand): Promise<Ending> {
  const { line, log } = given;
  const cwd = checkout.folder;
  const { confinement, env: cellEnv } = cellFor(site, {
    kind: given.isSetup ? 'setup' : 'command',
    home: checkout.home,
    readable: [],
    writable: [cwd, ...(given.writable ?? [])],
    lines: [line],
  });
  const env = { ...allowedEnvironment(site.config.env), CI: 'true', ...given.env, ...cellEnv };
  // Without these options, a failure early in a pipeline or a list of lines would be lost.
  const command: [string, ...string[]] = ['bash', '--norc', '-e', '-o', 'pipefail', '-c', line];
  return runProcess({ command, cwd, env, log, signal: site.signal, groups: site.groups, confinement });
}

/** Makes `checkout` a clean copy of `commit` with `copy` and `setup` applied. Returns how `setup` ended, if it failed. */
export async function prepare(site: Site, checkout: Checkout, commit: string): Promise<Ending | undefined> {
  const { setup, copy } = site.config;
  const inputs = setup && (await (await import('./setup-inputs.ts')).setupInputs(site, commit));
  const sources = copy.map((path) => copySource(site.repository, path));
  const key = sha256(JSON.stringify([setup, inputs, sources.map(namesWithin)]));
  const isWarm = checkout.notes.setup === key;
  if (!isWarm) checkout.note({ kept: [], setup: undefined });
  await checkout.reset(commit);
  for (const [index, source] of sources.entries()) {
    cpSync(source, join(checkout.folder, copy[index] as string), { recursive: true, dereference: true });
  }

  const runsSetup = setup && !isWarm;
  if (runsSetup) site.notice('running setup in a fresh checkout');
  const ending = runsSetup
    ? await runProjectCommand(site, checkout, { line: setup, log: site.logFor('setup'), isSetup: true })
    : undefined;
  const failed = ending && ending.exitCode !== 0 ? ending : undefined;
  const wasAddedTo = runsSetup || copy.length > 0;
  if (!isWarm)
    checkout.note({ kept: wasAddedTo ? await checkout.untracked(copy) : [], setup: failed ? undefined : key });
  // Tracked files are the commit's, whatever was copied over them or rewritten by setup.
  if (wasAddedTo) await checkout.reset(commit);
  return failed;
}

const namesWithin = (path: string) => [
  path,
  ...(statSync(path).isDirectory() ? readdirSync(path, { recursive: true }) : []),
];
