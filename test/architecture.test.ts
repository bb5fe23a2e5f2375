import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/project.ts';

const BELOW_ENGINE = ['workflow', 'artifacts', 'system', 'ledger', 'agents'];
// Besides operations: the system's small helpers, and the means to read the state that an operation hands over.
const SURFACE = ['operations', 'system/errors.ts', 'system/text.ts', 'system/files.ts'];

/** What each folder of harness/ may import besides itself: folders, or single files. */
const MAY_IMPORT = {
  workflow: [],
  artifacts: [],
  system: [],
  ledger: ['workflow', 'system'],
  agents: ['artifacts', 'system'],
  engine: BELOW_ENGINE,
  operations: ['engine', ...BELOW_ENGINE],
  cli: SURFACE,
  mcp: SURFACE,
  web: SURFACE,
};

/** The libraries that do no I/O. */
const PURE = /^(zod|yaml|xstate|fastest-levenshtein|fast-xml-parser|tap-parser|mdast|micromark)\b/;
const VENDORS = 'claude anthropic codex openai gpt gemini google ollama llama qwen'.split(' ');

const sourcesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => ({ file: `${folder}/${name}`, text: readFileSync(join(ROOT, folder, name), 'utf8') }));

const IMPORT = /^(?:import|export)(?: type)?\s(?:[\w\s{},*]*\bfrom )?'([^']+)'|\b(?:import|require)\(\s*['`]([^'`]+)/gm;

const importsIn = (folder) =>
  sourcesIn(folder).flatMap(({ file, text }) =>
    [...text.matchAll(IMPORT)].map(([, named, loaded]) => {
      const isLocal = (named ?? loaded).startsWith('.');
      return { file, isLocal, target: isLocal ? posix.join(file, '..', named ?? loaded) : (named ?? loaded) };
    }),
  );

const isWithin = (path, place) => `${path}/`.startsWith(`${place}/`);
const shown = (imports) => imports.map(({ file, target }) => `${file} imports ${target}`);
const FOLDERS = readdirSync(join(ROOT, 'harness')).filter((name) => !name.startsWith('.'));

test.each(FOLDERS)('harness/%s imports only what the table allows', (folder) => {
  expect(Object.keys(MAY_IMPORT)).toContain(folder);
  const local = importsIn(`harness/${folder}`).filter(({ isLocal, target }) => isLocal && target !== 'package.json');
  const isAllowed = ({ target }) =>
    [folder, ...MAY_IMPORT[folder]].some((place) => isWithin(target, `harness/${place}`));
  expect(local.length).toBeGreaterThan(0);
  expect(shown(local.filter((one) => !isAllowed(one)))).toEqual([]);
});

test('nothing imports skeptic/', () => {
  expect(shown(importsIn('harness').filter(({ target }) => isWithin(target, 'skeptic')))).toEqual([]);
});

test.each(['harness/workflow', 'harness/artifacts'])('%s does no I/O', (folder) => {
  expect(shown(importsIn(folder).filter(({ isLocal, target }) => !isLocal && !PURE.test(target)))).toEqual([]);
  const worldly = /\b(process|console)\.\w|\b(fetch|setTimeout|Date\.now|Math\.random)\(|new Date\(\)/;
  expect(sourcesIn(folder).flatMap(({ file, text }) => (worldly.test(text) ? file : []))).toEqual([]);
});

test.each(['harness/workflow', 'harness/engine'])('the code of %s names no persona and no vendor', (folder) => {
  const personas = readdirSync(join(ROOT, 'personas')).filter((name) => !name.includes('.'));
  const names = new Set([...personas, ...VENDORS]);
  const found = sourcesIn(folder).flatMap(({ file, text }) => {
    // A comment may give one as an example.
    const code = text.replace(/^\s*(\/\*[\s\S]*?\*\/|\/\/.*)/gm, '');
    const words = code.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
    return words.filter((word) => names.has(word.toLowerCase())).map((word) => `${file} names ${word}`);
  });
  expect(personas).toContain('forge');
  expect(found).toEqual([]);
});
