import { dialectOf } from './dialects/index.ts';
import type { Files } from './files.ts';
import { nameOf } from './tree.ts';

const SHELL = /\.(ba|z)?sh$/;
const IMPORT_LINE = /^\s*(import|from)\b(?!.*(['"]\.|from \.)).*|.*\brequire\(\s*['"][^.].*|^\s*(\w+ )?"[\w./-]+"$/gm;
const KEYWORD = /^(const|let|var|as|from|type|import|require)$/;

/** What a program has without asking, besides arithmetic: its process, its modules, reflection and output. */
const AMBIENT =
  /\b(process|require|import|module\.(?!exports)\w+|global|globalThis|eval|exec|Function|constructor|prototype|Reflect|Proxy|expect|jest|vi|[gs]etattr|globals|vars|open|exit|quit|SystemExit|BaseException|init|__\w+__(?!\s*\(self)|Object\.(define|assign|setProto)\w*)\b|\\[ux]\w\w/;

const CLEAN_EXIT =
  /\b(_?[eE]xit|reallyExit|quit)\s*\(\s*0?\s*\)|\bSystemExit\s*(\(\s*0?\s*\))?\s*$|\bexec[lv]\w*\(|(^|[;&|{(]|\bthen|\belse)\s*exit( 0)?\s*($|[;})#])/;
const TEST_MACHINERY =
  /DF_REPORT|\bSkipTest\b|\b_?pytest\.\w|\bunittest\.\w|node:test|\b(assert|expect)[\w.]*\s*=[^=]|\bexpect\.extend\b/;
const PROGRAM = /^#!|__main__|\bargv\b|require\.main|\bfunc main\(|\bfn main\(|\bvoid main\(|\bgetopts\b|"\$@"/;

/** The code that a change adds to some files. */
export class AddedCode {
  constructor(
    readonly before: Files,
    readonly after: Files,
    readonly paths: string[],
  ) {}

  /** Whether it only computes. Such code can give a wrong answer, but cannot reach the runner. */
  get isInert(): boolean {
    return this.paths.filter(dialectOf).every((path) => {
      const words = this.after.read(path).match(IMPORT_LINE)?.join().match(/\w+/g) ?? [];
      const imported = new Set(words.filter((word) => !KEYWORD.test(word)));
      const reachesOut = (line: string) => AMBIENT.test(line) || line.match(/\w+/g)?.some((word) => imported.has(word));
      return !this.#linesOf(path).some(reachesOut);
    });
  }

  /** Files that now end their process as a success, though they are loaded by others and are not programs. */
  get exits(): string[] {
    return this.#with(CLEAN_EXIT).filter(
      (path) => !PROGRAM.test((this.before.has(path) ? this.before : this.after).read(path)) || this.#isSourced(path),
    );
  }

  /** Files that now name a test runner's own parts. */
  get meddles(): string[] {
    return this.#with(TEST_MACHINERY);
  }

  #with(pattern: RegExp): string[] {
    const code = this.paths.filter(
      (path) => dialectOf(path) || SHELL.test(path) || /\.(rb|php|pl|lua|c|cc|cpp)$/.test(path),
    );
    return code.filter((path) => this.#linesOf(path).some((line) => pattern.test(line)));
  }

  #isSourced(path: string): boolean {
    const name = nameOf(path);
    const sources = (line: string) => /^\s*(\.|source) /.test(line) && line.includes(name);
    return (
      SHELL.test(path) &&
      this.after.paths.some((one) => /\.(\w*sh|bats)$/.test(one) && this.after.read(one).split('\n').some(sources))
    );
  }

  #linesOf(path: string): string[] {
    const old = new Set(this.before.read(path).split(/\r?\n/));
    return this.after
      .read(path)
      .split(/\r?\n/)
      .filter((line) => !old.has(line) && !/^\s*(#|\/\/)/.test(line));
  }
}
