/** What bash is told to call a repro, so that its complaints about one differ from those about the project's scripts. */
export const REPRO_NAME = 'repro';

export interface ReproRun {
  repro: string;
  exitCode?: number;
  output: string;
  /** Whether a path, as some tool printed it, is a file of the tree under review. */
  isInTree(path: string): boolean;
}

const { raw } = String;
const PLACE = raw`(?:file://)?(?<place>[^\n:(]+)`;
const NODE_FRAME = raw`.*\n(?:\s+at .*\bnode:.*\n)*\s+at (?:.*\()?${PLACE}:\d+`;
const PYTHON_FRAME = raw`File "(?<place>[^"]+)", line \d+.*\n(?: {4}.*\n)*`;
// A value of the wrong type from the project, as in "list(...).map", is a finding. An invented export is not.
const NODE_MISTAKE = raw`ReferenceError|TypeError: (?:require\(\.{3}\)|[\w$])[\w$.]* is not a (?:function|constructor)`;

/** Errors that are the repro's own if the `place` where they arose is its own. In the project's code they are findings. */
const FAULTS: Record<string, string[]> = {
  'its shell code is faulty': [
    raw`^(?<place>[^\n:]+): (?:-c: )?(?:line )?\d+: .*(?:[Ss]yntax error|unexpected EOF|[Bb]ad substitution)`,
    raw`^(?<place>[^\n:]+): (?:line )?\d+: (?:test|\[): (?:.*operator expected|too many arguments|missing)`,
  ],
  'it names a command or a file that cannot be run or read': [
    raw`^(?<place>[^\n:]+): (?:line )?\d+: .*: (?:(?:command )?not found$|No such file|Permission denied|Is a directory)`,
  ],
  'its JavaScript is faulty': [
    raw`^${PLACE}:\d+\n(?:.*\n){2,5}?SyntaxError`,
    raw`^(?:${NODE_MISTAKE}|Error: ENOENT)${NODE_FRAME}`,
    raw`ERR_REQUIRE_ESM\]: .* from (?<place>.+) not supported`,
    raw`Cannot find (?:module|package) .*(?: imported from|\nRequire stack:\n-) (?<place>.+)`,
  ],
  'its Python is faulty': [
    raw`${PYTHON_FRAME}(?:E {3})?(?:(?:Syntax|Indentation|Tab|Name|Import|ModuleNotFound|FileNotFound)Error|AttributeError: module )`,
    raw`${PYTHON_FRAME}TypeError: \S+\(\) (?:missing \d|takes |got an unexpected)`,
    raw`^(?<place>\S+\.py):\d+: in <module>\n(?: {4}.*\n)*E {3}(?:Name|Import|ModuleNotFound)Error`,
    raw`^(?<place>\S+\.py):\d+: (?:Name|Import|ModuleNotFound)Error$`,
  ],
  'it does not compile': [
    raw`^(?<place>\S+\.go):\d+:\d+: `,
    raw`^error(?:\[E\d+\])?: .*\n\s*--> (?<place>[^\n:]+):`,
    raw`^(?<place>\S+\.(?:c|cc|cpp|java|ts))(?::[\d:]+|\([\d,]+\):) (?:fatal )?error\b`,
  ],
};

/** Complaints that only a repro's own command line can draw. */
const MISUSES: Record<string, string[]> = {
  'it names a script that does not exist': [
    raw`requireStack: \[\]|can't open file '|^Could not find '/|^\S*python[\d.]*: No module named|Failed to import test module`,
    raw`^npm (?:error|ERR!) (?:Missing script|could not determine executable|npx canceled|enoent)`,
    raw`No rule to make target '[^']*'\.|^(?:ba|da|z)?sh: (?:\d+: )?(?:cannot open|Can't open|\S+: No such file)`,
    raw`^stat .*: (?:directory not found|no such file)|^error: no (?:test|example|bin) target named`,
    raw`^(?:timeout|env|xargs): .*(?:failed to run command|No such file)`,
  ],
  'it misuses a command': [
    raw`^\S*(?:node|grep|sed|awk|git|python[\d.]*): (?:bad|invalid|unrecognized|unknown) option`,
    raw`^grep: (?:Unmatched|Invalid|Trailing)|^sed: (?:-e expression|\d+: ")|^go \S+: unknown command|is not a git command`,
    raw`^grep: .*: Is a directory|^find: (?:.*: No such file.*\nfind: |paths must precede|unknown predicate)|^jq: \d+ compile errors?`,
  ],
};

/** What runners print when they ran nothing. */
const NO_TESTS = [
  raw`^No test files found|^No tests found|no tests ran in |^ERROR: (?:file or directory )?not found: |^[= ]*\d+ deselected in `,
  raw`^Ran 0 tests|^[#ℹ] pass 0\n[#ℹ] fail 0\n[#ℹ] cancelled 0|^\s*Tests:? +\d+ skipped(?:,| \()|^\s*0 passing .*$(?![^]*failing)`,
  raw`\[no tests to run\]|^running 0 tests`,
].join('|');
const SOME_TESTS = /^running [1-9]|^ok\s+\S+\s+\S+$|^--- FAIL/m;

const SCRIPT_RUN = /^\s*(?:node|python3?|bash|sh) +([\w./][\w./-]*\.\w+)(?:\s|$)/;
const LIBRARY =
  /node_modules|-packages|\/lib\/python|\/\.cargo\/|\/pkg\/mod\/|^<frozen|^(?:undefined|<anonymous_script>)$/;

/** Why a repro proves nothing either way, or undefined if its exit code can be believed. "! nosuch" exits 0 too. */
export function whyBroken({ repro, exitCode, output, isInTree }: ReproRun): string | undefined {
  const placesOf = (signs: string[]) =>
    signs.flatMap((sign) => [...output.matchAll(new RegExp(sign, 'gm'))].map(({ groups }) => groups?.place ?? ''));
  const isOwn = (place: string) => !LIBRARY.test(place) && !isInTree(place);
  const causeAmong = (table: typeof FAULTS, counts: (place: string) => boolean) =>
    Object.keys(table).find((cause) => placesOf(table[cause] as string[]).some(counts));

  const cause = causeAmong(FAULTS, isOwn) ?? causeAmong(MISUSES, () => true);
  if (cause) return cause;
  if (new RegExp(NO_TESTS, 'm').test(output) && !SOME_TESTS.test(output)) return 'it runs no test';
  if (exitCode === 0) return whyToothless(repro, output);
  if ((exitCode === 126 || exitCode === 127) && !causeAmong(FAULTS, isInTree))
    return 'it names a command that cannot be run';
  // After its first command, a file may be missing because the project failed to write it.
  const [first = ''] = repro.replace(/^cd \S+ *(?:&&|;)/, '').split(/&&|[;\n]/);
  const [, script] = SCRIPT_RUN.exec(first) ?? [];
  if (script && !output && !LIBRARY.test(script) && !isInTree(script)) return `it runs ${script}, which does not exist`;
  const [, path] = /^(?:grep|cat|diff|head|tail|wc|cmp): (.+): No such file or directory$/m.exec(output) ?? [];
  return path && first.includes(path) ? `it reads ${path}, which does not exist` : undefined;
}

/** One that could not have failed refutes nothing. */
function whyToothless(repro: string, output: string): string | undefined {
  if (repro.split('\n').every((line) => /^\s*(#.*|echo\b[^;&|<>$`]*)?$/.test(line)))
    return 'it runs nothing that can fail';
  const isUnheeded = /console[.]assert/.test(repro) && /^Assertion failed/m.test(output);
  return isUnheeded ? 'its assertion failed, but that kind only prints and does not change the exit code' : undefined;
}

/** Tools print a file's path from wherever they stand, so of a relative one only the ending can be compared. */
export function amongPaths(paths: string[], root: string): ReproRun['isInTree'] {
  return (printed) => {
    // Node prints a module's path as a URL.
    if (printed.startsWith('/'))
      return paths.some((known) => [`${root}/${known}`, encodeURI(`${root}/${known}`)].includes(printed));
    const path = `/${printed.replace(/^(\.{1,2}\/)+/, '')}`;
    return paths.some((known) => path.endsWith(`/${known}`) || `/${known}`.endsWith(path));
  };
}
