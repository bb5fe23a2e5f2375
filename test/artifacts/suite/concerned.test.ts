import { describe, expect, test } from 'vitest';
import { concernedTestFiles } from '../../../harness/artifacts/suite/concerned.ts';
import { narrowTo } from '../../../harness/artifacts/suite/narrow.ts';
import { filesOf } from './change.ts';

const loading = (specifier) => `import x from '${specifier}';\ntest('uses ${specifier}', () => { x(); });`;
const PROJECT = {
  'package.json': '{}',
  'src/a.ts': `import './deep/index.js';`,
  'src/deep/index.ts': '',
  'src/b.ts': '',
  'test/a.test.ts': loading('../src/a'),
  'test/b.test.ts': loading('../src/b.ts'),
};
const [A, B] = ['test/a.test.ts', 'test/b.test.ts'];
const GO = {
  'go.mod': 'module x.org/m',
  'a/a.go': '',
  'a/a_test.go': 'func TestA(t *testing.T) {}',
  'a/more_test.go': 'func TestMore(_ *testing.T) {}',
  'b/b.go': 'import (\n"x.org/m/a"\n)',
  'b/b_test.go': 'func TestB(t *testing.T) {}',
};

describe('concerned tests', () => {
  const concerned = (changed, more = {}, failed = []) =>
    concernedTestFiles(filesOf({ ...PROJECT, ...more }), changed, failed);

  test.each([
    ['what a test loads through another file', ['src/deep/index.ts'], {}, [A]],
    ['a test itself', [B], {}, [B]],
    ['documentation', ['README.md'], {}, []],
    ['a manifest', ['package.json'], {}, [A, B]],
    ['code that no test is seen to load', ['src/c.ts'], { 'src/c.ts': '' }, [A, B]],
    ['code that an alias may name', ['src/a.ts'], { [B]: loading('@/b') }, [A, B]],
    ['code that a dynamic import may name', ['src/a.ts'], { 'src/b.ts': 'await import(name)' }, [A, B]],
    ['code that a spawned program may load', ['src/a.ts'], { [B]: loading('node:child_process') }, [A, B]],
    ['code that a setup file loads', ['src/a.ts'], { 'vitest.setup.ts': `import './src/a';` }, [A, B]],
    ['a removed test, and so a sample', ['test/gone.test.ts'], {}, [A]],
  ])('a change to %s', (_name, changed, more, expected) => {
    expect(concerned(changed, more)).toEqual(expected);
  });

  test('include those that failed on the base', () => {
    const name = 'uses ../src/b.ts';
    expect(concerned(['src/a.ts'], {}, [{ id: name, name, status: 'failed' }])).toEqual([A, B]);
  });

  test('follow Python modules and Go packages', () => {
    const python = filesOf({
      'src/p/__init__.py': '',
      'src/p/a.py': 'from . import deep',
      'src/p/deep.py': '',
      'src/p/b.py': '',
      'tests/test_a.py': 'from p.a import x\ndef test_a(): x()',
      'tests/test_b.py': 'from p import (\n  b,\n)\ndef test_b(): b()',
    });
    expect(concernedTestFiles(python, ['src/p/deep.py'], [])).toEqual(['tests/test_a.py']);
    expect(concernedTestFiles(python, ['src/p/__init__.py'], [])).toHaveLength(2);
    expect(concernedTestFiles(filesOf(GO), ['b/b.go'], [])).toEqual(['b/b_test.go']);
    expect(concernedTestFiles(filesOf(GO), ['a/a.go'], [])).toHaveLength(3);
  });
});

describe('narrowing', () => {
  const narrowed = (texts, keep, command = 'npm test', isKept = undefined) =>
    Object.fromEntries(narrowTo(filesOf(texts), keep, [command], isKept));

  test('removes the other test files, and leaves helpers', () => {
    expect(narrowed({ ...PROJECT, 'test/db.ts': 'export {}' }, [A])).toEqual({ [B]: null });
  });

  test('skips the tests of a file that a command names', () => {
    expect(narrowed(PROJECT, [A], `vitest ${A} ${B}`)[B]).toContain(`test.skip('uses`);
  });

  test('leaves whole a file that a kept one imports', () => {
    expect(narrowed({ ...PROJECT, [A]: loading('./b.test.ts') }, [A])).toEqual({});
  });

  test('leaves one file in a folder that a command names', () => {
    const more = { 'test/slow/c.test.ts': loading('c'), 'test/slow/d.test.ts': loading('d') };
    const edits = narrowed({ ...PROJECT, ...more }, [A], 'vitest test/slow');
    expect(edits).toMatchObject({
      'test/slow/c.test.ts': expect.stringContaining('.skip'),
      'test/slow/d.test.ts': null,
    });
  });

  test("keeps a Go package's files, which share helpers", () => {
    expect(narrowed(GO, ['a/a_test.go'])).toEqual({
      'a/more_test.go': 'func TestMore(doomed *testing.T) { doomed.SkipNow();}',
      'b/b_test.go': null,
    });
  });

  test('skips the tests that are not wanted in a kept file', () => {
    const texts = { 'src/lib.rs': '#[test] fn old() {}\n#[test] fn new() {}' };
    expect(narrowed(texts, ['src/lib.rs'], 'cargo test', ({ name }) => name === 'new')).toEqual({
      'src/lib.rs': '#[test] #[ignore] fn old() {}\n#[test] fn new() {}',
    });
  });

  test('cannot be arranged in a language that is not known', () => {
    expect(narrowTo(filesOf({ 'a_spec.rb': '' }), ['a_spec.rb'], [])).toBeUndefined();
  });
});
