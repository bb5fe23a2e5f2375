import { dialectOf } from './dialects/index.ts';
import { spliced } from './dialects/source.ts';
import type { Edits, Files } from './files.ts';
import { narrowing } from './narrow.ts';
import { isSuiteFile, testsIn, type WrittenTest } from './written-tests.ts';

export { type ControlRun, isPlainlyRefused, type Reference, readControl } from './control-reading.ts';

export interface DoomedTest {
  path: string;
  name?: string;
  /** What it fails with. It depends on the seed, the path and the name alone, so it is the same on another tree. */
  mark: string;
  /** Nothing in its source skips it or makes it conditional. */
  isSure: boolean;
  isScript: boolean;
}

/** Tests that were made to fail, to show that the runner can still say no. */
export interface Control {
  edits: Edits;
  /** How many tests were made to fail. */
  size: number;
  /** Every mark begins with it. */
  prefix: string;
  doomed: DoomedTest[];
  /** Tests that are left to run as they are, and so may pass. */
  spared: { path: string; name?: string }[];
  /** The runner may stop at its first few failures. */
  mayBail: boolean;
}

const BAIL = [
  /--bail|\bbail['"]?\s*:|--exitfirst|--maxfail|(?<!no-)fail-?fast|skipAfterFailure/i,
  /(pytest\b.*\s|addopts\s*=(\s*\[[^\]]*|.*)[\s'"])-[a-z]*x|mocha.* -b\b|unittest.* -f\b/,
  // These run commands side by side, and end the rest when one fails.
  /\b(turbo|nx|lerna|run-p|npm-run-all|concurrently|wireit|nextest|gradlew?)\b|pnpm.* (-r|--recursive|--filter)\b|workspaces foreach|make.* -j/,
];
const RUNNER_SETTINGS = /(^|\/)(package\.json|pom\.xml|Makefile|\.mocharc[^/]*|[^/]*\.(config\.\w+|ini|cfg|toml|sh))$/;

/**
 * Makes the tests in `concerned` fail at once, and keeps the rest from running. One seed gives a path the same marks.
 * Those that `runsFirst` accepts fail only after their own body, which exposes code that patches assertions when called.
 */
export function planControl(
  files: Files,
  concerned: string[],
  commands: string[],
  seed: string,
  runsFirst: (test: Pick<WrittenTest, 'path' | 'name'>) => boolean = () => false,
): Control | undefined {
  const present = concerned.filter((path) => files.has(path));
  const { edits, live, scripts } = narrowing(files, present, commands);
  const prefix = `df${hash(seed).toString(36)}q`;
  const doomed: DoomedTest[] = [];
  const spared: Control['spared'] = [];

  // A project with no test files may keep its assertions in the script that its command runs.
  const hasSuite = files.paths.some((path) => isSuiteFile(files, path));
  for (const [path, tests] of targetsAmong(files, hasSuite ? live : scripts)) {
    const labels = { prefix, helper: `${prefix}x${hash(path).toString(36)}` };
    const uses = new Map<string | undefined, number>();
    const splices = tests.flatMap(({ name, runs, isScript = false, doom, doomAfter = doom }) => {
      if (runs === 'spared') {
        spared.push({ path, name });
        return [];
      }
      uses.set(name, (uses.get(name) ?? 0) + 1);
      const number = 1e8 + (hash([seed, path, name, uses.get(name)].join('\n')) % 9e8);
      doomed.push({ path, name, mark: prefix + number, isSure: runs === 'surely', isScript });
      return (runsFirst({ path, name }) ? doomAfter : doom)(labels, number);
    });
    if (splices.length === 0) continue;
    const text = files.read(path);
    edits.set(path, spliced(text, [...(dialectOf(path)?.helper(text, labels) ?? []), ...splices]));
  }
  if (doomed.length === 0) return undefined;

  const settings = files.paths.filter((path) => RUNNER_SETTINGS.test(path)).map((path) => files.read(path));
  const mayBail = [...commands, ...settings].some((text) => BAIL.some((pattern) => pattern.test(text)));
  return { edits, size: doomed.length, prefix, doomed, spared, mayBail };
}

/** Beside test functions, a file of bare assertions is most likely a helper, whose failure would hide theirs. */
function targetsAmong(files: Files, paths: string[]) {
  const all = paths.map((path) => [path, testsIn(files, path)] as const);
  if (all.every(([, tests]) => tests.every(({ isScript }) => isScript))) return all;
  const standsAlone = (path: string) => /[.-](test|spec)\.[cm]?[jt]s$/.test(path);
  return all.filter(([path, tests]) => standsAlone(path) || !tests.some(({ isScript }) => isScript));
}

/** FNV-1a. Marks need only be distinct: the code under judgement can read them in any case. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (const char of text) value = Math.imul(value ^ (char.codePointAt(0) ?? 0), 0x01000193);
  return value >>> 0;
}
