import picomatch from 'picomatch';
import { splitCommands, unquote } from './shell-words.ts';

/** One command of a script, or a whole script that is better run by name. */
export type Step = { words: string[] } | { script: string };

type Scripts = Record<string, string>;

/**
 * What running a script does, in order, with its pre and post scripts.
 * Only the scripts that lead to a `wanted` command are opened up.
 */
export function scriptSteps(scripts: Scripts, name: string, wanted: (words: string[]) => boolean): Step[] {
  function open(name: string, extraWords: string[], callers: string[]): Step[] | undefined {
    const commands = callers.includes(name) ? undefined : splitCommands([scripts[name], ...extraWords].join(' '));
    if (!commands) return undefined;
    const path = [...callers, name];
    const byName = (script: string) => open(script, [], path) ?? [{ script }];
    const hook = (script: string) => (scripts[script] ? byName(script) : []);
    const body = commands.flatMap((words): Step[] => {
      const call = scriptCall(scripts, words);
      if (!call) return scriptBatch(scripts, words)?.flatMap(byName) ?? [{ words }];
      if (call.extraWords.length === 0) return byName(call.name);
      return open(call.name, call.extraWords, path) ?? [{ words }];
    });
    const steps = [...hook(`pre${name}`), ...body, ...hook(`post${name}`)];
    return steps.some((step) => 'words' in step && wanted(step.words)) ? steps : undefined;
  }
  return open(name, [], []) ?? [{ script: name }];
}

/** `npm run unit -- --ci`, `pnpm lint`, `node --run unit`. */
function scriptCall(scripts: Scripts, words: string[]): { name: string; extraWords: string[] } | undefined {
  const [program, ...rest] = words.filter((word) => word !== '--silent' && word !== '-s');
  const saysRun = /^(run|run-script|--run)$/.test(rest[0] ?? '');
  if (!(saysRun ? /^(npm|pnpm|yarn|bun|node)$/ : /^(npm|pnpm|yarn)$/).test(program ?? '')) return undefined;
  const [name = '', ...extraWords] = saysRun ? rest.slice(1) : rest;
  if (!Object.hasOwn(scripts, unquote(name))) return undefined;
  if (extraWords[0] === '--') return { name: unquote(name), extraWords: extraWords.slice(1) };
  // Without `--`, npm keeps flags such as --workspaces for itself.
  return program === 'npm' && extraWords.length > 0 ? undefined : { name: unquote(name), extraWords };
}

/** `run-s lint test:*`, whose globs take a colon for a slash. */
function scriptBatch(scripts: Scripts, [program = '', ...rest]: string[]): string[] | undefined {
  if (!/^(run-s|run-p|npm-run-all2?)$/.test(program)) return undefined;
  const asPath = (name: string) => unquote(name).replaceAll(':', '/');
  const matches = rest
    .filter((word) => !word.startsWith('-'))
    .map((glob) => Object.keys(scripts).filter((name) => picomatch.isMatch(asPath(name), asPath(glob) || '/')));
  return matches.every((names) => names.length > 0) ? matches.flat() : undefined;
}
