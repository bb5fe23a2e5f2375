import type { Files } from '../files.ts';
import { matchingBrace } from '../rust-lexing.ts';
import { folderOf, headsOf, nameOf } from '../tree.ts';
import { type Dialect, LENIENT, type SourceTest } from './dialect.ts';
import { CONSTANTS, masked, onlyCalls } from './source.ts';

const COMMENTS_AND_STRINGS = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g;
const TEST =
  /^(func\s+((?:Test|Fuzz)(?!\p{Ll})[\p{L}\p{N}_]*)\s*\(\s*)([\p{L}\w]+\s+)?\*(?:\w+\.)?[TF]\s*,?\s*\)\s*\{/gmu;
const TRIVIAL = new RegExp(
  String.raw`\b(?:assert|require)\.\w+\(\w+,${CONSTANTS}\)|\b\w+\.(?:Parallel|Helper)\(\)`,
  'g',
);
const IMPORTS = /^import\s*(?:\([^)]*\)|.*)/gm;
const TESTIFY = /(?:(\w+)[ \t]+)?"github\.com\/stretchr\/testify\/(assert|require)"/g;

// Each is a function of testify's, and arguments for which it must fail.
const PROBES = `Equal:1,2 Equal:"a","b" EqualValues:1,2 Exactly:1,2 NotEqual:1,1 True:false False:true Nil:1 NotNil:nil
  Error:nil Empty:1 NotEmpty:"" Zero:1 Len:"a",2 Contains:"a","b" NotContains:"a","a" Greater:1,2 Less:2,1
  InDelta:1,9,1 ElementsMatch:[]int{1},[]int{2} EqualError:nil,"a" Panics:func(){} NoError:FAILURE ErrorIs:nil,FAILURE`;

export const go: Dialect = {
  extension: /\.go$/,
  examples: /(^| )Example[^ ]*$/,

  tests(text, path) {
    const code = path.endsWith('_test.go') ? masked(text, COMMENTS_AND_STRINGS) : '';
    const isConstrained =
      /^\/\/(go:build| \+build)/m.test(text) || /_(windows|darwin|linux|\w+bsd|wasm|a\w+64)_test/.test(path);
    return [...code.matchAll(TEST)].map(
      ({ 0: header, 1: head = '', 2: name, 3: parameter = '', index }): SourceTest => {
        const open = index + header.length;
        const given = parameter.trim();
        const t = given === '' || given === '_' ? 'doomed' : given;
        const naming = { at: index + head.length, removes: parameter.length, text: `${t} ` };
        const body = code.slice(open, matchingBrace(code, open - 1)).replace(TRIVIAL, '');
        return {
          name,
          runs: isConstrained ? 'maybe' : 'surely',
          onlyCalls: RegExp(`\\b${t}\\b(?!\\.Log)`).test(body) ? undefined : onlyCalls(body, TRIVIAL),
          doom: ({ helper }, number) => [naming, { at: open, text: ` ${t}.Fatal(${helper}("${number}"));` }],
          doomAfter: ({ helper }, number) => [
            naming,
            { at: open, text: ` defer func() { ${t}.Error(${helper}("${number}")) }();` },
          ],
          skip: [naming, { at: open, text: ` ${t}.SkipNow();` }],
        };
      },
    );
  },

  // Only calls that the file makes itself are sure to compile.
  helper(text, { prefix, helper }) {
    const code = masked(text, COMMENTS_AND_STRINGS);
    const probes = [...text.matchAll(TESTIFY)].flatMap(([, alias, library]) =>
      PROBES.split(/\s+/).flatMap((probe) => {
        const [method, args = ''] = probe.split(':');
        const callee = `${alias && alias !== 'import' ? alias : library}.${method}`;
        const call = `${callee}(probe, ${args.replace('FAILURE', 'probe')})`;
        return code.includes(`${callee}(`)
          ? `\t${helper}Try(&lenient, "${callee}", func(probe *${helper}T) { ${call} })\n`
          : [];
      }),
    );
    const added = `

type ${helper}T struct{ failed bool }

func (probe *${helper}T) Errorf(string, ...interface{}) { probe.failed = true }
func (probe *${helper}T) FailNow()                      { probe.failed = true }
func (probe *${helper}T) Error() string                 { return "error" }

func ${helper}Try(lenient *string, name string, try func(*${helper}T)) {
	defer func() { _ = recover() }()
	probe := &${helper}T{}
	try(probe)
	if !probe.failed {
		*lenient += name + "+"
	}
}

func ${helper}(number string) string {
	lenient := ""
${probes.join('')}	if lenient != "" {
		lenient = "${LENIENT}" + lenient[:len(lenient)-1]
	}
	return "${prefix}" + number + lenient
}
`;
    return [{ at: text.length, text: added }];
  },

  isReportedAs(path, name, { id }) {
    const [, importPath, test] = /^(?:(\S+) (?:> )?)??((?:Test|Fuzz)[^\s/]*)(?:\/| #\d+$|$)/.exec(id) ?? [];
    // A module's root, and a nested module's, may have any name.
    const folder = nameOf(folderOf(path).slice(0, -1));
    return test === name && (!importPath || !folder || `/${importPath}/`.includes(`/${folder}/`));
  },

  loads(path, text, tree) {
    const imported: string[] =
      text
        .match(IMPORTS)
        ?.join()
        .match(/(?<=["`])[\w./~-]+(?=["`])/g) ?? [];
    const folders = imported.flatMap((each) => [
      `vendor/${each}/`,
      ...headsOf(each).flatMap((module) =>
        tree.find(moduleOf, module).map((manifest) => folderOf(manifest) + `${each}/`.slice(module.length + 1)),
      ),
    ]);
    const siblings = path.endsWith('_test.go') ? tree.find(testFolderOf, folderOf(path)) : [];
    return {
      paths: [...siblings, ...new Set([folderOf(path), ...folders].map((folder) => `${folder}*.go`))],
      isOpen: imported.includes('os/exec') || imported.includes('plugin'),
    };
  },
};

const testFolderOf = (path: string) => (path.endsWith('_test.go') ? [folderOf(path)] : []);
const moduleOf = (path: string, files: Files) =>
  nameOf(path) === 'go.mod'
    ? (/\bmodule\s+"?([^\s"]+)/.exec(files.read(path).replace(/\/\/.*/g, ''))?.slice(1) ?? [])
    : [];
