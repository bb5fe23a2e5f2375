import { lstatSync, mkdtempSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { countTests, parseTestReport, type TestCase } from '../artifacts/test-report.ts';
import type { Checkout } from '../system/checkout.ts';
import { listFolder, readText, remove } from '../system/files.ts';
import { type Ending, outputIn } from '../system/process.ts';
import { plural } from '../system/text.ts';
import { timeLimit } from '../system/time-limit.ts';
import type { Confirmed, TestCounts } from '../workflow/events.ts';
import { runProjectCommand } from './checkouts/project-command.ts';
import { firstFew } from './evidence.ts';
import { runRepro } from './findings/run-repro.ts';
import type { Site } from './line/site.ts';

const MAX_REPORT_BYTES = 64 * 1024 * 1024;

export interface CommandResult extends Ending {
  role: 'setup' | 'verify' | 'check' | `repro of ${string}`;
  command: string;
  /** The file that holds all its output. */
  log?: string;
  startedAt?: number;
  /** Undefined for a command that names no report. */
  cases?: TestCase[];
  /** Failed tests that are not in `known_failures`. */
  failures: TestCase[];
  /** Why the command does not count as green. */
  problem?: string;
}

export interface Verified {
  ok: boolean;
  tests: TestCounts;
  commands: CommandResult[];
}

/** What a task must pass besides the line's `verify`. `commit` is what its checkout holds. */
export interface Demands {
  checks: string[];
  confirmed: Confirmed[];
  commit: string;
}

/** Runs the line's `verify` commands and what a task `demands`, in a checkout that was just prepared. */
export async function runVerification(site: Site, checkout: Checkout, failedSetup?: Ending, demands?: Demands) {
  const commands: CommandResult[] = [];
  if (failedSetup) {
    commands.push({
      ...failedSetup,
      role: 'setup',
      command: site.config.setup ?? '',
      failures: [],
      problem: failedSetup.how,
    });
  } else {
    if (demands) commands.push(...(await rerunRepros(site, checkout, demands)));
    const verify = site.config.verify.map(({ run }) => run);
    commands.push(...(await measureAll(site, checkout, 'verify', verify)));
    commands.push(...(await measureAll(site, checkout, 'check', demands?.checks ?? [])));
  }
  return summarise(commands);
}

export function summarise(commands: CommandResult[]): Verified {
  const tests = countTests(commands.flatMap(({ role, cases }) => (role === 'verify' && cases) || []));
  return { ok: commands.every(({ problem }) => !problem), tests, commands };
}

/** Each has the checkout to itself, as when it was confirmed. One that the change has broken has not passed. */
async function rerunRepros(site: Site, checkout: Checkout, { confirmed, commit }: Demands): Promise<CommandResult[]> {
  const results: CommandResult[] = [];
  for (const [command, { id }] of new Map(confirmed.map((one) => [one.repro, one]))) {
    const { broken, ...ending } = await runRepro(site, checkout, commit, command);
    const problem = broken ? `no longer runs: ${broken}` : ending.exitCode === 0 ? undefined : ending.how;
    results.push({ ...ending, role: `repro of ${id}`, command, failures: [], problem });
  }
  return results;
}

/** Each command is stopped after `ms`, if that is given, and is then red. */
export async function measureAll(
  site: Site,
  checkout: Checkout,
  role: CommandResult['role'],
  commands: string[],
  ms?: number,
) {
  const results: CommandResult[] = [];
  for (const command of commands) results.push(await measure(site, checkout, role, command, ms));
  return results;
}

export const isKnownFailure = ({ known_failures }: Site['config'], { id, name }: TestCase): boolean =>
  known_failures.some((known) => known.normalize() === id.normalize() || known.normalize() === name.normalize());

export const describeFailures = ({ how }: Ending, failures: TestCase[]): string =>
  `${how} with ${plural(failures.length, 'failed test')}: ${firstFew(failures)}`;

async function measure(site: Site, checkout: Checkout, role: CommandResult['role'], command: string, ms?: number) {
  // A new folder each time, so that no report can be there beforehand.
  const folder = mkdtempSync(join(checkout.home, 'report-'));
  const tooLong = timeLimit(ms);
  try {
    const DF_REPORT = join(folder, 'report.xml');
    const log = site.logFor(role);
    const startedAt = Date.now();
    const limited = { ...site, signal: AbortSignal.any([site.signal, tooLong.signal]) };
    const request = { line: command, log, env: { DF_REPORT }, writable: [folder] };
    const ending = await runProjectCommand(limited, checkout, request).catch((error): Ending => {
      if (error !== tooLong.signal.reason) throw error;
      return { how: 'was stopped, as it seemed to hang', output: outputIn(log) };
    });
    const report = command.includes('DF_REPORT') ? readReports(DF_REPORT) : undefined;
    const failed = report?.cases.filter(({ status }) => status === 'failed') ?? [];
    const failures = failed.filter((one) => !isKnownFailure(site.config, one));

    let problem: string | undefined;
    if (failures.length > 0) problem = describeFailures(ending, failures);
    else if (report?.problems.length)
      problem = `${ending.how}, and its report is no proof: ${report.problems.join(' ')}`;
    // Known failures explain a runner's non-zero exit, but not its death.
    else if (ending.exitCode !== 0 && !(failed.length > 0 && (ending.exitCode ?? 128) < 126)) problem = ending.how;
    return {
      ...ending,
      role,
      command,
      log,
      startedAt,
      cases: report?.cases,
      failures,
      problem,
    } satisfies CommandResult;
  } finally {
    tooLong.clear();
    remove(folder);
  }
}

function readReports(path: string): { cases: TestCase[]; problems: string[] } {
  // Project code made these, and a link would have the engine read for it what it cannot.
  const kindOf = (file: string) => lstatSync(file, { throwIfNoEntry: false });
  const isFolder = kindOf(path)?.isDirectory();
  const inFolder = () =>
    listFolder(path)
      .filter((name) => /\.(xml|tap)$/i.test(name))
      .map((name) => join(path, name));
  const files = (isFolder ? inFolder() : [path]).filter(kindOf);
  if (files.length === 0) return { cases: [], problems: ['Nothing was written to $DF_REPORT.'] };
  const odd = files.find((file) => !kindOf(file)?.isFile());
  const fix = 'Have the test command write the report itself there.';
  if (odd) return { cases: [], problems: [`${basename(odd)} is not a regular file. ${fix}`] };
  if (files.reduce((bytes, file) => bytes + statSync(file).size, 0) > MAX_REPORT_BYTES)
    return { cases: [], problems: ['It is over 64 MiB.'] };
  return parseTestReport(...files.map(readText));
}
