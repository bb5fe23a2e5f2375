import { existsSync, mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { countTests, parseTestReport, type TestCase } from '../artifacts/test-report.ts';
import type { Checkout } from '../system/checkout.ts';
import { listFolder, readText, remove } from '../system/files.ts';
import type { Ending } from '../system/process.ts';
import { plural } from '../system/text.ts';
import type { TestCounts } from '../workflow/events.ts';
import { runProjectCommand } from './checkouts/prepare.ts';
import type { Site } from './line/site.ts';

const MAX_REPORT_BYTES = 64 * 1024 * 1024;

export interface CommandResult extends Ending {
  role: 'setup' | 'verify' | 'check';
  command: string;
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

/** Runs the line's `verify` commands, then a task's own `checks`, in a checkout that was just prepared. */
export async function runVerification(site: Site, checkout: Checkout, checks: string[], failedSetup?: Ending) {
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
    const verify = site.config.verify.map(({ run }) => run);
    for (const command of verify) commands.push(await measure(site, checkout, 'verify', command));
    for (const command of checks.filter((check) => !verify.includes(check))) {
      commands.push(await measure(site, checkout, 'check', command));
    }
  }
  const tests = countTests(commands.flatMap(({ role, cases }) => (role === 'verify' && cases) || []));
  return { ok: commands.every(({ problem }) => !problem), tests, commands } satisfies Verified;
}

async function measure(site: Site, checkout: Checkout, role: CommandResult['role'], command: string) {
  // A new folder each time, so that no report can be there beforehand.
  const folder = mkdtempSync(join(checkout.home, 'report-'));
  try {
    const DF_REPORT = join(folder, 'report.xml');
    const ending = await runProjectCommand(site, checkout.folder, command, site.logFor(role), { DF_REPORT });
    const report = command.includes('DF_REPORT') ? readReports(DF_REPORT) : undefined;
    const failed = report?.cases.filter(({ status }) => status === 'failed') ?? [];
    const known = site.config.known_failures;
    const failures = failed.filter(({ id, name }) => !known.includes(id) && !known.includes(name));

    let problem: string | undefined;
    if (failures.length > 0)
      problem = `${ending.how} with ${plural(failures.length, 'failed test')}: ${firstFew(failures)}`;
    else if (report?.problems.length)
      problem = `${ending.how}, and its report is no proof: ${report.problems.join(' ')}`;
    // Known failures explain a runner's non-zero exit, but not its death.
    else if (ending.exitCode !== 0 && !(failed.length > 0 && (ending.exitCode ?? 128) < 126)) problem = ending.how;
    return { ...ending, role, command, cases: report?.cases, failures, problem } satisfies CommandResult;
  } finally {
    remove(folder);
  }
}

const firstFew = (cases: TestCase[]) =>
  [...cases.slice(0, 3).map(({ id }) => id.slice(0, 120)), ...(cases.length > 3 ? ['…'] : [])].join('; ');

function readReports(path: string): { cases: TestCase[]; problems: string[] } {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const inFolder = () =>
    listFolder(path)
      .filter((name) => /\.(xml|tap)$/.test(name))
      .map((name) => join(path, name));
  const files = (isFolder ? inFolder() : [path]).filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  if (files.length === 0) return { cases: [], problems: ['Nothing was written to $DF_REPORT.'] };
  if (files.some((file) => statSync(file).size > MAX_REPORT_BYTES))
    return { cases: [], problems: ['It is over 64 MiB.'] };
  return parseTestReport(...files.map(readText));
}
