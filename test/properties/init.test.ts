import fc from 'fast-check';
import { expect } from 'vitest';
import { cargo } from '../../harness/operations/init/languages/cargo.ts';
import { go } from '../../harness/operations/init/languages/go.ts';
import { javascript } from '../../harness/operations/init/languages/javascript/index.ts';
import { splitCommands, unquote } from '../../harness/operations/init/languages/javascript/shell-words.ts';
import { gradle, maven } from '../../harness/operations/init/languages/jvm.ts';
import { make } from '../../harness/operations/init/languages/make.ts';
import { python } from '../../harness/operations/init/languages/python/index.ts';
import { readSettings } from '../../harness/operations/init/languages/python/settings.ts';
import { dressed, dressing } from './dressing.ts';
import { damaged, holds, junk, listOf, oneOf, words } from './support.ts';

const PROJECTS = [
  [
    javascript.detect,
    'package.json',
    '{\n  "scripts": { "test": "npm run unit && tsc", "unit": "vitest run" },\n  "devDependencies": { "vitest": "4" }\n}\n',
  ],
  [
    python.detect,
    'pyproject.toml',
    '[project]\nname = "a"\n[project.optional-dependencies]\ntest = [\n  "pytest",\n]\n',
  ],
  [python.detect, 'setup.cfg', '[metadata]\nname = a\n[options.extras_require]\ntest =\n  pytest\n'],
  [go.detect, 'go.mod', 'module a\ngo 1.22\n'],
  [cargo.detect, 'Cargo.toml', '[workspace]\nmembers = ["a"]\n'],
  [maven.detect, 'pom.xml', '<project>\n  <modules><module>a</module></modules>\n</project>\n'],
  [gradle.detect, 'build.gradle', "plugins {\n  id 'java'\n}\n"],
  [make, 'Makefile', 'all:\n\tcc a.c\ntest: all\n\t./a.out\n'],
];

function detected([detect, name], text) {
  const paths = [name, 'tests/test_a.py', 'a.test.js', 'a_test.go'];
  const matching = (pattern) => paths.filter((path) => pattern.test(path));
  return detect({
    above: () => [],
    paths,
    matching,
    has: (path) => paths.includes(path),
    read: (path) => (path === name ? text : ''),
  });
}

holds(
  'a project is detected alike, however its manifest was saved',
  [oneOf(...PROJECTS), dressing('fence', 'remarks', 'bom')],
  (project, forms) => {
    expect(detected(project, project[2]).verify).not.toEqual([]);
    expect(detected(project, dressed(project[2], forms))).toEqual(detected(project, project[2]));
  },
);

const noise = junk('[', ']', '=', '{', '}', ',', '&&', '|', 'npm test', 'npm run ', 'jest', '$(', '#', 'pytest');

holds(
  'any manifest gives no project, or commands to verify it with',
  [oneOf(...PROJECTS).chain((one) => fc.tuple(fc.constant(one), damaged(fc.constant(one[2]), noise)))],
  ([project, text]) => {
    const found = detected(project, text);
    if (found) expect(JSON.stringify(found.verify)).toMatch(/^\[(?!\]|.*undefined)/);
  },
  300,
);

holds(
  "a script's commands keep their words",
  [listOf(listOf(words, 3, 1), 3, 1), oneOf('"', "'")],
  (commands, quote) => {
    const script = commands.map((all) => all.map((one) => quote + one + quote).join(' ')).join(' && ');
    expect(splitCommands(script).map((all) => all.map(unquote))).toEqual(commands);
  },
  50,
);

holds(
  'a script that can be split reads the same once it is joined again',
  [noise],
  (script) => {
    const commands = splitCommands(script);
    if (commands) expect(splitCommands(commands.map((all) => all.join(' ')).join(' && '))).toEqual(commands);
  },
  200,
);

holds(
  'each setting is found under its section',
  [fc.dictionary(oneOf('a', 'b-c', 'tool.x'), words, { minKeys: 1 }), dressing('fence', 'remarks', 'bom')],
  (values, forms) => {
    const lines = Object.entries(values).map(([key, text]) => `# ${key} = no\n${key} = ${text}\n`);
    const settings = readSettings(dressed(`[one] # why\n${lines.join('')}`, forms));
    for (const [key, text] of Object.entries(values)) expect(settings.get(`one.${key}`).trim()).toBe(text);
  },
  50,
);
