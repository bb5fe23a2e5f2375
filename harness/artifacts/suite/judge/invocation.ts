import { nameOf } from '../tree.ts';

/** What one command does with its words. */
export interface Invocation {
  /** Files that it executes. */
  runs?: string[];
  sources?: string[];
  /** Files that it compiles or looks at. */
  compiles?: string[];
  inspects?: string[];
  /** More shell text. */
  evaluates?: string[];
  /** Files of another task runner, whose lines are near enough to shell. */
  recipes?: string[];
  /** Names or patterns of package.json scripts, and where they run. */
  scripts?: { names: string[]; folder?: string; isEverywhere: boolean };
  make?: { goals: string[]; folder?: string; file?: string };
}

const RECIPES = new Map([
  ['just', ['justfile', 'Justfile']],
  ['tox', ['tox.ini']],
  ['task', ['Taskfile.yml', 'Taskfile.yaml']],
]);
const SHELL = /^(ba|da|z|k)?sh$/;
const INTERPRETER = /^(node|tsx|ts-node|zx|python[\d.]*|py|ruby|perl|php|lua|java|deno|bun)$/;
const TEST_RUNNER = /^_?(mocha|ava|tap|tape|jasmine|bats|pytest|rspec|prove)$/;
const COMPILER = /^(cc|gcc|g\+\+|c\+\+|clang(\+\+)?|javac|rustc|\$)$/;
const SEARCHER = /^([ef]?grep|rg|jq|yq|test|\[\[?)$/;
const TEXT_TOOL = /^(wc|head|tail|cut|sort|uniq|diff|cmp|cp|rm|mv|mkdir|cat|sed|tar|git|echo|printf|ls|touch|stat)$/;
const LONG_SETTING =
  /^--?(require|import|(experimental-)?loader|([\w-]+-)?config(-?file|-path)?|rcfile|project|settings|([\w-]+-)?(reporter|setup)[\w-]*|env-file|ignore-path|preload|file|opts)$/i;
const TAKES_VALUE = /^(-[rWXo]|--(require|import|(experimental-)?loader|env-file|conditions|test-reporter[\w-]*|cov))$/;

const split = (words: string[]) => words.flatMap((word) => /^(-[\w-]+)=(.*)/.exec(word)?.slice(1) ?? word);
const optionValue = (words: string[], option: RegExp) =>
  split(words).find((_, at, all) => option.test(all[at - 1] ?? ''));

function operandsOf(words: string[], takesValue = TAKES_VALUE): string[] {
  const isValue = (at: number) => takesValue.test(words[at - 1] ?? '') || words[at - 1] === '>';
  return words.filter((word, at) => !/^[-<>]/.test(word) && !isValue(at));
}

/** The values of the options that give a tool its settings, or code to load first. */
export function settingsAmong(words: string[], program: string): string[] {
  const name = nameOf(program);
  if ([COMPILER, SEARCHER, TEXT_TOOL, SHELL].some((kind) => kind.test(name))) return [];
  const short = INTERPRETER.test(name) && !words.includes('-m') ? /^-r$/ : /^-[crpsf]$/;
  const isSetting = (option = '') => LONG_SETTING.test(option) || short.test(option);
  return split(words).filter((_, at, all) => isSetting(all[at - 1]));
}

function ofPackageManager(program: string, words: string[]): Invocation {
  const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  const operands = operandsOf(own, /^(--(prefix|cwd|dir|filter|workspace)|-[CwF])$/);
  const [first = '', second = '', third = ''] = operands;
  const named = first === 'workspace' ? third : /^run(-script)?$/.test(first) ? second : first;
  const isEverywhere = own.some((word) =>
    /^(-[rwF]|-ws|--(workspaces?|recursive|filter)(=.*)?|workspaces?)$/.test(word),
  );
  const folder = optionValue(own, /^(--(prefix|cwd|dir)|-C)$/);
  const names = own.includes('workspaces') ? operands.slice(-1) : [named === 't' ? 'test' : named];
  // Yarn, pnpm and Bun also run a program or a file by name.
  const evaluates = program === 'npm' ? [] : [operands.slice(operands.indexOf(named)).join(' ')];
  return { scripts: { names, folder, isEverywhere }, evaluates };
}

function ofInterpreter(program: string, words: string[]): Invocation {
  const [script, ...rest] = operandsOf(words).filter((word) => word !== 'run');
  const options = script ? words.slice(0, words.indexOf(script)) : words;
  if (!script || options.some((word) => /^(--check|--eval|--print|-[cepl])$/.test(word))) return {};
  if (options.includes('--run')) return { scripts: { names: [script], isEverywhere: false } };
  if (options.includes('--test')) return { runs: [script, ...rest] };
  if (!options.includes('-m') || !program.startsWith('py')) return { runs: [script] };
  const module = script.replaceAll('.', '/');
  const evaluates = [words.slice(words.indexOf(script)).join(' ')];
  return { runs: [`${module}.py`, `${module}/__main__.py`], evaluates };
}

export function invocationOf([path = '', ...words]: string[]): Invocation {
  const program = nameOf(path);
  const operands = operandsOf(words);
  if (path === '.' || path === 'source') return { sources: operands.slice(0, 1) };
  if (SHELL.test(program)) {
    if (words[0] === '-n') return {};
    return /^-\w*c$/.test(words[0] ?? '') ? { evaluates: operands.slice(0, 1) } : { runs: operands.slice(0, 1) };
  }
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) return ofPackageManager(program, words);
  if (/^(run-[sp]|npm-run-all2?|turbo|lerna|nx)$/.test(program)) {
    return { scripts: { names: operands, isEverywhere: !program.includes('run') } };
  }
  if (/^(concurrently|eval)$/.test(program))
    return { evaluates: operands.map((one) => one.replace(/^npm:/, 'npm run ')) };
  if (/^g?make$/.test(program)) {
    const goals = operandsOf(words, /^-[Cf]$/).filter((word) => !/=|^\d+$|^\$$/.test(word));
    return {
      make: { goals, folder: optionValue(words, /^(-C|--directory)$/), file: optionValue(words, /^(-f|--file)$/) },
    };
  }
  if (RECIPES.has(program)) return { recipes: RECIPES.get(program) };
  if (INTERPRETER.test(program)) return ofInterpreter(program, words);
  if (TEST_RUNNER.test(program) && !words.some((word) => word.includes('doctest'))) {
    return { runs: operands.map((operand) => operand.replace(/::.*/, '')) };
  }
  if (program === 'go' && operands[0] === 'run') return { runs: [`${operands[1]}`, `${operands[1]}/*.go`] };
  if (COMPILER.test(program)) return { compiles: operands };
  if (SEARCHER.test(program) && !words.includes('-f')) return { inspects: operands };
  if (/^(test|\[\[?)$/.test(program)) return { inspects: operands };
  return path.includes('/') ? { runs: [path] } : {};
}
