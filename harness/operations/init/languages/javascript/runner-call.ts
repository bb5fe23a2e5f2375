import { posix } from 'node:path';
import type { RepoFiles } from '../../repo-files.ts';
import { RUNNER_PACKAGES, RUNNERS, type Runner } from './runners.ts';
import { programIndex, unquote } from './shell-words.ts';

/** Programs that run the rest of their command line and pass its exit code on. */
const WRAPPER = /^(c8|nyc|cross-env|env|dotenv|npx|bunx|pnpm|yarn|node|tsx|bun)$/;
const REACHES_OTHER_PACKAGES = /^(-r|--recursive|-F|--filter(=.*)?|-C|--dir|--cwd|workspaces?|--workspaces?(=.*)?)$/;

export interface RunnerCall {
  /** The command's words, with the reporting flags in place. */
  words: string[];
  wrap(command: string): string;
}

export function findRunnerCall(words: string[], files: RepoFiles): RunnerCall | undefined {
  for (let at = programIndex(words); at >= 0 && at < words.length; at++) {
    const runner = runnerAt(words.slice(at), files);
    if (runner) {
      const flags = withoutFlags(words.slice(at + 1), runner);
      const reporting = runner.addsFirst ? [runner.add, ...flags] : [...flags, runner.add];
      return { words: [...words.slice(0, at + 1), ...reporting].filter(Boolean), wrap: runner.wrap ?? String };
    }
    const program = words[programIndex(words)] ?? '';
    if (!WRAPPER.test(programName(program))) return undefined;
    if (/^(npx|pnpm|yarn|bun)$/.test(program) && REACHES_OTHER_PACKAGES.test(words[at] ?? '')) return undefined;
  }
  return undefined;
}

function runnerAt([word = '', ...rest]: string[], files: RepoFiles): Runner | undefined {
  const program = programName(word);
  if (program === 'bun' && rest[0] === 'test') return RUNNERS.bun;
  if (/^(react-scripts|craco)$/.test(program) && rest[0] === 'test') return RUNNERS.jest;
  if (program === 'vitest' && /^(bench|typecheck)$/.test(rest[0] ?? '')) return undefined;
  if (program !== 'node' && program !== 'tsx') {
    const name = RUNNER_PACKAGES.find((name) => name === program);
    return name && RUNNERS[name];
  }

  const entry = posix.normalize(unquote(rest.at(-1) ?? '.'));
  const source = [entry, `${entry}.js`, posix.join(entry, 'index.js')].map(files.read).join('');
  if (rest.includes('--test') || /['"]node:test['"]/.test(source)) return RUNNERS.node;
  return /(require\(|from )['"]tape?['"]/.test(source) ? RUNNERS.tape : undefined;
}

/** `node_modules/mocha/bin/_mocha` is Mocha, and `test/mocha.js` is not. */
function programName(word: string): string {
  return word.includes('node_modules/') ? posix.basename(word).replace(/^_|\.[cm]?js$/g, '') : word;
}

function withoutFlags(words: string[], { drop, dropWithValue, dropSubcommands }: Runner): string[] {
  return words.filter((word, at) => {
    if (at === 0 && dropSubcommands?.includes(word)) return false;
    const flag = word.replace(/=.*/, '').replace(/^-R.+/, '-R');
    return !drop.includes(flag) && !dropWithValue.includes(flag) && !dropWithValue.includes(words[at - 1] ?? '');
  });
}
