import { isTestFile } from '../test-paths.ts';
import { isInProductFolder, isInToolFolder, looksLikeCheck, soundsLikeCheck } from './conventions.ts';
import type { Execution } from './reach.ts';
import type { Tree } from './tree.ts';

const definedFunctions = (script: string) =>
  [...script.matchAll(/^\s*(?:function\s+([\w-]+)|([\w-]+)\s*\(\))/gm)].map(([, one, other]) => one ?? other ?? '');

const isAssertion = (name: string) => /^(_?fail|ok|pass|check)$|^(assert|expect)|^check_eq/.test(name);

/** A shell suite sources both its own helpers and the library that it tests. */
function isShellHelper(script: string): boolean {
  const names = definedFunctions(script);

  return names.length === 0 || names.some(isAssertion) || names.every(soundsLikeCheck);
}

/** A task's check fails on the base by nature, so what it runs is the product unless it looks like a check. */
export function isTaskCheck({ path, isSourced, isVerdict }: Execution, tree: Tree): boolean {
  if (tree.byConvention(path)) return true;
  if (isSourced && definedFunctions(tree.read(path)).some(isAssertion)) return true;
  // A product may be a checker too, and then its check looks at what it printed.
  const isSure = /test|(^|\/)(check|verify)/.test(path);
  return looksLikeCheck(path) && !isInProductFolder(path) && (isVerdict || isSure);
}

/** What verify runs is the judge's, unless it is run so as to be examined. */
export function isVerifier(execution: Execution, tree: Tree): boolean {
  const { path, isSourced, isVerdict, earlier } = execution;
  if (isTaskCheck(execution, tree) || (looksLikeCheck(path) && isVerdict)) return true;
  if (isInProductFolder(path)) return false;
  if (isSourced) return isShellHelper(tree.read(path));
  if (isInToolFolder(path) && !execution.isObserved && ![...earlier].some(isTestFile)) return true;
  return isVerdict && !/^(main|cli|app|index|server)\.\w+$/.test(path);
}
