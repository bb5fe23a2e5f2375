import type { TestCase } from '../test-case.ts';
import type { SourceTest } from './dialects/dialect.ts';
import { dialectOf } from './dialects/index.ts';
import { spliced } from './dialects/source.ts';
import type { Edits, Files } from './files.ts';
import { Imports } from './imports.ts';
import { isTestFile } from './test-paths.ts';
import { folderOf, headsOf, nameOf, stemOf } from './tree.ts';
import { isReportedAs, isSuiteFile, isTestCode, testsIn, type WrittenTest, writtenTests } from './written-tests.ts';

const MANIFEST = /^(package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/;
const SETTINGS =
  /^((GNU)?makefile|justfile|taskfile.*|(nox|Gulp|Grunt)file.*|\..*rc(\.\w+)?|.*\.(conf|config|workspace)\..*|tsconfig.*|testng.*\.xml|.*\.(sh|bash|mk|ini|cfg|toml|opts))$/i;

/** Edits after which the same commands spend time only on the tests in `keep`. Undefined if that cannot be arranged. */
export function narrowTo(
  files: Files,
  keep: string[],
  commands: string[],
  isKept: (test: WrittenTest) => boolean = () => true,
): Edits | undefined {
  const kept = keep.filter((path) => files.has(path));
  if (!kept.some(dialectOf)) return undefined;
  const { edits } = narrowing(files, kept, commands);
  for (const path of kept) {
    const written = writtenTests(files, [path]);
    const unwanted = testsIn(files, path).filter((_, index) => !isKept(written[index] as WrittenTest));
    skipIn(files, path, unwanted, edits);
  }
  return edits;
}

/** Keeps the tests that `isNew` in `changed`, and those that `cases` come from: a new row of a table is in an old test. */
export function narrowToCases(
  files: Files,
  changed: string[],
  commands: string[],
  isNew: (test: WrittenTest) => boolean,
  cases: TestCase[],
): Edits | undefined {
  const notFrom = (tests: Pick<WrittenTest, 'path' | 'name'>[], some: TestCase[]) =>
    some.filter((one) => !tests.some((test) => isReportedAs(test, one)));
  const rest = notFrom(writtenTests(files, changed).filter(isNew), cases);
  const suite = rest.length > 0 ? files.paths.filter((path) => isSuiteFile(files, path)) : [];
  const isHost = (test: Pick<WrittenTest, 'path' | 'name'>) => rest.some((one) => isReportedAs(test, one));
  const hosts = suite.flatMap((path) => testsIn(files, path).map(({ name }) => ({ path, name }))).filter(isHost);
  const keep = [...changed, ...hosts.map(({ path }) => path)];
  if (notFrom(hosts, rest).length === 0) {
    const isKept = (test: WrittenTest) => isHost(test) || (changed.includes(test.path) && isNew(test));
    return narrowTo(files, [...new Set(keep)], commands, isKept);
  }
  // A case that no test is seen to make may come from any that loads a changed file.
  const imports = new Imports(files);
  const loaders = suite.filter((path) =>
    [...imports.reachedFrom([path], isTestCode)].some((one) => changed.includes(one)),
  );
  return narrowTo(files, [...new Set([...keep, ...loaders])], commands);
}

function skipIn(files: Files, path: string, tests: SourceTest[], edits: Edits): void {
  const skips = tests.flatMap(({ skip }) => skip);
  if (skips.length > 0) edits.set(path, spliced(files.read(path), skips));
}

/** `live` is `keep`, and the files whose tests may run as part of those. */
export function narrowing(files: Files, keep: string[], commands: string[]) {
  const imports = new Imports(files);
  const live = keep.flatMap((path) =>
    /\.(go|rs)$/.test(path) ? [path] : [...imports.reachedFrom([path], isTestCode)],
  );
  const isLive = new Set(live);
  const others = files.paths.filter((path) => !isLive.has(path) && dialectOf(path) && isSuiteFile(files, path));
  const removable = new Set(others.filter((path) => isRemovable(files, path)));

  const settings = settingsOf(files, commands);
  const staying = files.paths.filter((path) => (removable.has(path) ? settings.names(path) : isTestCode(path)));
  const needed = imports.reachedFrom([...keep, ...staying, ...settings.scripts], isTestCode);
  const standIns = standInsFor(files, [...removable], needed, settings.says);
  for (const path of imports.reachedFrom(standIns, isTestCode)) needed.add(path);

  const edits: Edits = new Map();
  for (const path of others) {
    if (removable.has(path) && !needed.has(path)) edits.set(path, null);
    else skipIn(files, path, testsIn(files, path), edits);
  }
  return { edits, live: [...isLive], scripts: settings.scripts };
}

/** A file that merely lies among tests may be a helper, and a Rust module is named by its parent. */
function isRemovable(files: Files, path: string): boolean {
  if (path.endsWith('.rs')) return /(^|\/)tests\/[^/]+$/.test(path) && !/(^|\/)src\//.test(path);
  if (!isTestFile(path)) return false;
  return (
    /[._](test|spec)\.\w+$/.test(path) ||
    testsIn(files, path).some(({ isScript, runs }) => !isScript || runs === 'surely')
  );
}

/** What the commands, the scripts that they name and the configuration say. */
function settingsOf(files: Files, commands: string[]) {
  const configuration = files.paths.filter((path) => MANIFEST.test(nameOf(path)) || SETTINGS.test(nameOf(path)));
  const direct = [...commands, ...configuration.map((path) => files.read(path))].join('\n');
  const scripts = [...new Set(direct.match(/[\w./-]+\.(?:[cm]?[jt]s|py)\b/g))]
    .map((path) => path.replace(/^\.\//, ''))
    .filter((path) => files.has(path));
  const text = [direct, ...scripts.map((path) => files.read(path))].join('\n');
  const words = new Set([...(text.match(/[\w.-]+/g) ?? []), ...(text.match(/\w+/g) ?? [])]);
  const says = (name: string) => (/^[\w.-]+$/.test(name) ? words.has(name) : text.includes(name));
  return {
    scripts,
    names: (path: string) => says(nameOf(path)) || says(stemOf(path)),
    says,
  };
}

/** A runner fails on a package, folder or pattern with no tests in it, so each keeps one file of each kind. */
function standInsFor(files: Files, removable: string[], needed: Set<string>, says: (word: string) => boolean) {
  const packages = new Set(files.paths.filter((path) => MANIFEST.test(nameOf(path))).map(folderOf));
  const placesOf = (path: string) => {
    if (/\.(go|rs)$/.test(path)) return [];
    const [, ...endings] = nameOf(path).split('.');
    const kind = endings.filter((ending, index) => index >= endings.length - 2 || says(ending)).join('.');
    const folders = headsOf(path).slice(0, -1);
    const named = folders.filter((folder) => packages.has(`${folder}/`) || says(nameOf(folder)));
    return ['', ...named].map((folder) => `${folder}/*.${kind}`);
  };
  const filled = new Set([...needed].filter(isTestFile).flatMap(placesOf));
  return removable.filter((path) => {
    const empty = placesOf(path).filter((place) => !filled.has(place));
    for (const place of empty) filled.add(place);
    return empty.length > 0;
  });
}
