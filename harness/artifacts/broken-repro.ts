/** What bash is told to call a repro, so that its complaints about one differ from those about the project's scripts. */
export const REPRO_NAME = 'repro';

const OWN_COMPLAINT = `^${REPRO_NAME}: (?:-c: )?(?:line \\d+: )?`;
const INLINE_JAVASCRIPT = String.raw`\[(?:eval\d*|stdin)\]`;
const INLINE_PYTHON = 'File "<(?:string|stdin)>", line \\d+.*\\n(?: {4}.*\\n)*';

/** Signs that the fault lies in the repro's own text. The same errors raised within the project's code are not here. */
const SIGNS: [cause: string, sign: string][] = [
  ['it is not valid bash', `${OWN_COMPLAINT}.*(?:syntax error|unexpected EOF|bad substitution|operator expected)`],
  ['it names a command that does not exist', `${OWN_COMPLAINT}.*: command not found$`],
  [
    'it names a file that cannot be run or read',
    `${OWN_COMPLAINT}.*: (?:No such file|Permission denied|Is a directory)`,
  ],
  [
    'its JavaScript is faulty',
    `${INLINE_JAVASCRIPT}:\\d+\\n(?:.*\\n){2,5}?(?:SyntaxError|ReferenceError|TypeError: .* is not a (?:function|constructor))`,
  ],
  [
    'its JavaScript is faulty',
    `^(?:ReferenceError|TypeError: .* is not a (?:function|constructor)).*\\n\\s+at .*${INLINE_JAVASCRIPT}:`,
  ],
  ['its JavaScript is faulty', `ERR_REQUIRE_ESM\\]: .* from \\S*${INLINE_JAVASCRIPT}`],
  [
    'it names a module that does not exist',
    `Cannot find (?:module|package) .*(?: imported from|\\nRequire stack:\\n-) .*${INLINE_JAVASCRIPT}`,
  ],
  [
    'it names a script that does not exist',
    String.raw`requireStack: \[\]|can't open file '|^npm (?:error|ERR!) (?:Missing script|could not determine executable|npx canceled)`,
  ],
  [
    'it names a script that does not exist',
    String.raw`^Could not find '|No rule to make target '[^']*'\.|^\S*python[\d.]*: No module named|^(?:ba|da|z)?sh: (?:\d+: )?(?:cannot open|Can't open|\S+: No such file)`,
  ],
  ['its Python is faulty', `${INLINE_PYTHON}(?:Syntax|Indentation|Tab|Name|Import|ModuleNotFound)Error`],
  ['its Python is faulty', `${INLINE_PYTHON}AttributeError: module `],
  [
    'it runs no test',
    '^No test files found|^No tests found|no tests ran in |^ERROR: (?:file or directory )?not found: |^error: no test target named',
  ],
  [
    'it misuses a command',
    String.raw`^\S*(?:node|grep|sed|awk|git|python[\d.]*): (?:bad|invalid|unrecognized|unknown) option|^grep: (?:Unmatched|Invalid|Trailing)`,
  ],
];

/** Why a repro proves nothing either way, or undefined if its exit code can be believed. */
export function whyBroken(repro: string, exitCode: number | undefined, output: string): string | undefined {
  // "! missing-command" exits 0, so bash's own complaints count whatever the status.
  const signs = exitCode === 0 ? SIGNS.filter(([, sign]) => sign.startsWith(OWN_COMPLAINT)) : SIGNS;
  const found = signs.find(([, sign]) => new RegExp(sign, 'm').test(output));
  if (found) return found[0];
  if (exitCode === 126 || exitCode === 127) return 'it names a command that cannot be run';
  const [, path] = /^(?:grep|cat|diff|head|tail|wc|cmp): (.+): No such file or directory$/m.exec(output) ?? [];
  return path && repro.includes(path) ? `it reads ${path}, which does not exist` : undefined;
}
