import { appendFileSync } from 'node:fs';
import type { Checkout } from '../../system/checkout.ts';
import { allowedEnvironment } from '../../system/environment.ts';
import { type Ending, runProcess } from '../../system/process.ts';
import { inProject, type Site } from '../line/site.ts';
import { hintFor } from '../sandbox/hints.ts';
import { withOwnHistory } from '../sandbox/history.ts';
import { cellFor } from '../sandbox/policy.ts';

export interface ProjectCommand {
  line: string;
  log: string;
  env?: Record<string, string | undefined>;
  /** Folders besides the checkout that it writes to. */
  writable?: string[];
  isSetup?: boolean;
  /** A repro may write to any path in /tmp, so none that it names is shown there read-only. */
  isRepro?: boolean;
}

/** The one way that project code is run: `setup`, `verify`, a task's `check`, a repro and a gate's `confined`. */
export async function runProjectCommand(
  site: Site,
  checkout: Checkout,
  given: ProjectCommand,
): Promise<Ending & { hint?: string }> {
  const { line, log, isSetup, isRepro, writable = [] } = given;
  const { config, signal, groups } = site;
  const { folder: cwd, home } = checkout;
  const kind = isSetup ? 'setup' : 'command';
  const cell = cellFor(site, { kind, home, readable: [], writable: [cwd, ...writable], lines: isRepro ? [] : [line] });
  const env = { ...allowedEnvironment(config.env), CI: 'true', ...given.env, ...cell.env };
  // Without these options, a failure early in a pipeline or a list of lines would be lost.
  const command: [string, ...string[]] = [
    'bash',
    '--norc',
    '-e',
    '-o',
    'pipefail',
    '-c',
    inProject(site.repository, line),
  ];
  if (!checkout.notes.wasLent) checkout.note({ wasLent: true });
  const ending = await withOwnHistory(site, checkout, [], () =>
    runProcess({ command, cwd, env, log, signal, groups, confinement: cell.confinement }),
  );
  const hint = config.sandbox !== 'none' && hintFor(ending, config.sandbox, isSetup);
  if (!hint) return ending;
  appendFileSync(log, `\n${hint}\n`);
  return { ...ending, output: `${ending.output}\n${hint}`, hint };
}
