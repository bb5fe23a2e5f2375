/** How to make a test runner write $DF_REPORT, with nothing added to the project. */
export interface Runner {
  /** Flags that take a value and would clash with `add`. */
  dropWithValue: string[];
  /** Flags that would watch for ever, or stop before every test is counted. */
  drop: string[];
  dropSubcommands?: string[];
  add: string;
  /** Node ignores flags that follow a file name. */
  addsFirst?: boolean;
  wrap?: (command: string) => string;
}

const teeTap = (command: string) => `set -o pipefail; ${command} | tee "$DF_REPORT"`;

// A failed file with no failed test did not load, or broke in a hook.
const jestJsonToTap = (command: string) => String.raw`status=0
${command} || status=$?
node -e '
  // Jest has no report format built in but JSON, so this rewrites that as TAP.
  const tap = JSON.parse(fs.readFileSync(process.argv[1])).testResults.flatMap(({ name, status, assertionResults: tests }) => {
    if (status === "failed" && !tests.some((test) => test.status === "failed")) tests.push({ status, fullName: "" });
    return tests.map((test) => (test.status === "failed" ? "not ok - " : "ok - ")
      + (path.relative(".", name) + " " + test.fullName).trim().replace(/\s+/g, " ").replace(/[#\\]/g, "\\$&").replace(/{$/, "{.")
      + (/passed|failed/.test(test.status) ? "" : " # SKIP"));
  });
  fs.writeFileSync(process.argv[1], ["TAP version 13", ...tap, "1.." + tap.length, ""].join("\n"));
' "$DF_REPORT" && exit $status`;

export const RUNNERS = {
  node: {
    dropWithValue: ['--test-reporter', '--test-reporter-destination'],
    drop: ['--watch'],
    add: '--test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination="$DF_REPORT"',
    addsFirst: true,
  },
  vitest: {
    dropWithValue: ['--reporter', '--outputFile', '--outputFile.junit', '--bail'],
    drop: ['--watch', '-w', '--ui', '--run'],
    dropSubcommands: ['run', 'watch', 'dev'],
    add: '--run --reporter=default --reporter=junit --outputFile.junit="$DF_REPORT"',
  },
  jest: {
    dropWithValue: ['--outputFile'],
    drop: ['--watch', '--watchAll', '--json', '--bail', '-b'],
    add: '--json --outputFile="$DF_REPORT"',
    wrap: jestJsonToTap,
  },
  mocha: {
    dropWithValue: ['--reporter', '-R', '--reporter-option', '--reporter-options', '-O'],
    drop: ['--watch', '-w', '--bail', '-b'],
    add: '--reporter xunit --reporter-options output="$DF_REPORT"',
  },
  ava: {
    dropWithValue: [],
    drop: ['--watch', '-w', '--tap', '-t', '--verbose', '-v', '--fail-fast'],
    add: '--tap',
    wrap: teeTap,
  },
  tap: { dropWithValue: ['--reporter', '-R'], drop: ['--watch', '--bail', '-b'], add: '--reporter=tap', wrap: teeTap },
  tape: { dropWithValue: [], drop: [], add: '', wrap: teeTap },
  bun: {
    dropWithValue: ['--reporter', '--reporter-outfile'],
    drop: ['--watch', '--bail'],
    add: '--reporter=junit --reporter-outfile="$DF_REPORT"',
  },
} satisfies Record<string, Runner>;

export const RUNNER_PACKAGES = ['vitest', 'jest', 'mocha', 'ava', 'tap', 'tape'] as const;
