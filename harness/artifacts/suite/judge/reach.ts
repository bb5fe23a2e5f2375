import type { Files } from '../files.ts';
import { nameOf } from '../tree.ts';
import { languageOf, looksLikeCheck } from './conventions.ts';
import { type Invocation, invocationOf, settingsAmong } from './invocation.ts';
import { includesOf, MAKEFILES, recipesFor } from './makefile.ts';
import { scriptsIn } from './package-json.ts';
import { folderOf, foldersAbove, globPattern, joined } from './paths.ts';
import { commandsIn, expanded, unwrapped } from './shell.ts';

/** How a file came to be executed. */
export interface Execution {
  path: string;
  isSourced: boolean;
  /** Something else reads what it prints. */
  isObserved: boolean;
  /** Its exit code is the verdict: nothing examines what it did. */
  isVerdict: boolean;
  /** The judge's scripts that were met before it. */
  earlier: ReadonlySet<string>;
}

/** What some commands lead to, in the base. */
export interface Reach {
  /** The judge's own scripts. */
  executed: Set<string>;
  settings: Set<string>;
  makefiles: Set<string>;
  /** The paths at which make looks for the targets that it runs. */
  targets: Set<string>;
  /** Files that are searched or tested for. */
  inspected: Set<string>;
  /** Names and patterns of package.json scripts. */
  scripts: Set<string>;
  /** Every word of every command. */
  words: Set<string>;
}

interface Place {
  folder: string;
  /** Where else a relative path may start: a subshell's `cd` ends, and a script may go to its own folder. */
  fallbacks: string[];
  variables: Map<string, string>;
}

const RECIPE_START = /^[ \t]*(commands\w*\s*=|@|- )/gm;
const EXAMINES = /^(grep|diff|cmp|assert\w*|expect\w*|check\w*)$/;
const isExamining = ([program = '', ...words]: string[]) =>
  EXAMINES.test(program) ||
  (/^(test|\[\[?)$/.test(program) && words.some((word) => /^(!?==?|-(eq|ne|[fes]))$/.test(word)));

/** Follows commands through package scripts, Makefiles and those shell scripts that `isJudges` accepts. */
export function reachOf(
  commands: string[],
  trees: { base: Files; candidate: Files },
  isJudges: (execution: Execution) => boolean,
  isJudgesGoal: (name: string) => boolean,
): Reach {
  const { base, candidate } = trees;
  const reach: Reach = {
    executed: new Set(),
    settings: new Set(),
    makefiles: new Set(),
    targets: new Set(),
    inspected: new Set(),
    scripts: new Set(),
    words: new Set(),
  };
  const followed = new Set<string>();
  const placeAt = (folder: string): Place => ({ folder, fallbacks: [folder], variables: new Map() });

  function filesAt(word: string, place: Place): string[] {
    const relative = word.replace(/^.*\$[^/]*\//, '');
    const folders = relative === word ? [place.folder, ...place.fallbacks] : [...place.fallbacks, place.folder, ''];
    for (const path of folders.map((folder) => joined(folder, relative))) {
      const pattern = path.includes('*') ? globPattern(path) : undefined;
      const found = pattern ? base.paths.filter((one) => pattern.test(one)) : [];
      if (found.length > 0) return found;
      if (base.has(path) || candidate.has(path)) return [path];
    }
    return [];
  }

  function execute(execution: Omit<Execution, 'earlier'>, place: Place) {
    const { path, isSourced } = execution;
    if (reach.executed.has(path) || !isJudges({ ...execution, earlier: reach.executed })) return;
    reach.executed.add(path);
    const isShell = isSourced || languageOf(path) === 'shell' || /^#!.*sh\b/.test(base.read(path));
    const variables = isSourced ? place.variables : new Map();
    if (isShell) follow(base.read(path), { ...place, fallbacks: [folderOf(path), ...place.fallbacks], variables });
  }

  function runScripts({ names, folder = '', isEverywhere }: NonNullable<Invocation['scripts']>, place: Place) {
    const above = foldersAbove(joined(place.folder, `${folder}/package.json`));
    const folders = isEverywhere
      ? base.paths.filter((path) => nameOf(path) === 'package.json').map(folderOf)
      : above.filter((one) => base.has(joined(one, 'package.json'))).slice(0, 1);
    const withHooks = (name: string) => [`pre${name}`, name, `post${name}`];
    for (const name of names.filter(isJudgesGoal).flatMap(withHooks)) reach.scripts.add(name);
    const patterns = names.flatMap(withHooks).map(globPattern);
    for (const one of folders) {
      for (const [name, text] of scriptsIn(base, one)) {
        if (patterns.some((pattern) => pattern.test(name))) follow(text, placeAt(one));
      }
    }
  }

  function make({ goals, folder = '', file }: NonNullable<Invocation['make']>, place: Place) {
    const isJudging = (goals.length > 0 ? goals : ['']).some(isJudgesGoal);
    const where = joined(place.folder, folder);
    const paths = new Set((file ? [file] : MAKEFILES).map((name) => joined(where, name)));
    for (const path of paths) {
      if (isJudging) reach.makefiles.add(path);
      if (!base.has(path)) continue;
      for (const name of includesOf(base.read(path))) {
        for (const one of [joined(where, name), ...filesAt(name, placeAt(where))]) paths.add(one);
      }
    }
    const text = [...paths].map((path) => base.read(path)).join('\n');
    const { recipes, fileTargets } = recipesFor(text, goals);
    if (isJudging) for (const target of fileTargets) reach.targets.add(joined(where, target));
    follow(recipes.join('\n'), placeAt(where));
  }

  function follow(script: string, start: Place) {
    const key = `${start.folder}\n${script}`;
    if (followed.has(key) || followed.size > 2000) return;
    followed.add(key);
    const place = { ...start };
    const all = commandsIn(script);
    const lastExamining = all.findLastIndex(({ words }) => isExamining(unwrapped(words, new Map())));

    for (const [at, command] of all.entries()) {
      const written = command.words.flatMap((word) => expanded(word, place.variables));
      const words = unwrapped(written, place.variables);
      const files = (names: string[] = []) => names.flatMap((name) => filesAt(name, place));
      const does = invocationOf(words);
      for (const word of written) reach.words.add(word);
      if (/^(cd|pushd)$/.test(words[0] ?? '')) place.folder = folderAfter(words[1] ?? '', place);

      const { isObserved } = command;
      const how = { isObserved, isSourced: false, isVerdict: !isObserved && at > lastExamining };
      for (const path of files(does.runs)) execute({ ...how, path }, place);
      for (const path of files(does.sources)) execute({ ...how, path, isSourced: true }, place);
      for (const path of files(does.compiles).filter(looksLikeCheck)) execute({ ...how, path }, place);
      for (const path of files(does.inspects)) reach.inspected.add(path);
      for (const text of does.evaluates ?? []) follow(text, place);
      if (does.scripts) runScripts(does.scripts, place);
      if (does.make) make(does.make, place);
      for (const path of files(does.recipes)) follow(base.read(path).replace(RECIPE_START, ''), place);

      // What follows the product's name is the product's own settings.
      const product = does.runs?.find((name) => files([name]).some((path) => !reach.executed.has(path)));
      const own = product ? written.slice(0, Math.max(written.indexOf(product), 0)) : written;
      const options = own.flatMap((word) => (/^\w+_(OPTIONS|ADDOPTS)=/.test(word) ? word.split(/[ =]/) : word));
      const settings = does.make ? [] : settingsAmong(options, words[0] ?? '');
      for (const path of files(settings.flatMap((name) => [name, `${name}.js`, `${name.replaceAll('.', '/')}.py`]))) {
        reach.settings.add(path);
      }
    }
  }

  for (const command of commands) follow(command, placeAt(''));
  return reach;
}

function folderAfter(target: string, { folder, fallbacks }: Place): string {
  if (!target.includes('$')) return joined(folder, target);
  return joined(fallbacks[0] ?? '', target.replace(/^.*\$[^/]*/, ''));
}
