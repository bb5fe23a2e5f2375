import { expect, test } from 'vitest';
import { isReportedAs, writtenTests } from '../../../harness/artifacts/suite/written-tests.ts';
import { filesOf } from './change.ts';

const written = (path, text, more = {}) => writtenTests(filesOf({ [path]: text, ...more }), [path]);
const goTest = (body) => `package a\nfunc TestA(t *testing.T) { ${body} }`;

test.each([
  [
    'a.test.js',
    `test('a', () => {}); it.each([[1]])("b %i", (n) => f(n)); test(name, f => {})`,
    ['a', 'b %i', undefined],
  ],
  ['a.test.js', `// test('a', () => {})\nconst s = "test('b', () => {})"; /['"]/.test('c', () => {})`, []],
  ['a.test.ts', `test('it\\'s', { timeout: 1 }, async function (t): Promise<void> {})`, ["it's"]],
  ['a.test.js', `const onUnix = isWindows ? test.skip : test;\nonUnix('a', () => {})`, ['a']],
  ['a.test.jsx', `it('a', () => { render(<p>don't</p>); });\nit('b', check);`, ['a', 'b']],
  [
    'test_a.py',
    'def test_a(): pass\nclass TestB:\n  async def test_b(self):\n    def test_inner(): pass',
    ['test_a', 'test_b'],
  ],
  ['test_a.py', '@pytest.mark.usefixtures("db")\ndef test_a(): pass', ['test_a']],
  ['test_a.py', '@pytest.fixture\ndef test_client(): pass\ns = """\ndef test_a(): pass\n"""', []],
  [
    'a_test.go',
    'func TestA(t *testing.T) {}\nfunc TestMain(m *testing.M) {}\nfunc Testing(t *testing.T) {}',
    ['TestA'],
  ],
  ['src/a.rs', 'fn f() {}\n#[tokio::test]\nasync fn a() {}\n// #[test] fn b() {}', ['a']],
  ['ATest.java', 'class ATest { @Test @DisplayName("(") void a() throws E {} void b() {} }', ['a']],
])('finds the tests in %s: %s', (path, text, names) => {
  expect(written(path, text).map(({ name }) => name)).toEqual(names);
});

test.each([
  [true, 'a.test.js', `test('a', () => {})`],
  [true, 'a.test.js', `test('a', () => { assert.ok(true); expect(1).toBe(1); })`],
  [true, 'a.test.js', `import { add } from './add.js';\ntest('a', () => { add(1, 2); })`],
  [true, 'test_a.py', 'def test_a():\n    assert True'],
  [true, 'a_test.go', goTest('t.Log("later")')],
  [true, 'src/a.rs', '#[test] fn a() { assert_eq!(1, 1); }'],
  [true, 'src/a.rs', 'fn due() {}\n#[cfg(test)] mod tests { #[test] fn a() { let _ = due(); } }'],
  [true, 'a.test.js', `import { add } from './add.js';\ntest('a', () => { expect(add(1, 2)); })`],
  [false, 'src/a.rs', '#[cfg(test)] mod tests { fn same() {}\n#[test] fn a() { same(); } }'],
  [true, 'ATest.java', '@Test void a() { assertTrue(true); }'],
  [false, 'a.test.js', `test('a', () => { expect(one).toBe(1); })`],
  [false, 'a.test.js', `test('a', () => { roundTrips('x'); })`],
  [false, 'a.test.js', `import { parse } from './parse.js';\ntest('a', () => { parse('x'); })`],
  [false, 'a.test.js', `test('a', () => { one.should.be.ok; })`],
  [false, 'a.test.ts', `test('a', () => { const one: Id = 1; })`],
  [false, 'test_a.py', 'def test_a(checked_on_teardown):\n    pass'],
  [false, 'a_test.go', goTest('same(t, 1)')],
  [false, 'src/a.rs', '#[test] fn a() { parse("x").unwrap(); }'],
  [false, 'ATest.java', '@Test(expected = E.class) public void a() { int x = 1 / 0; }'],
])('isEmpty is %s in %s: %s', (isEmpty, path, text) => {
  const code = { 'add.js': 'export function add(a, b) {}', 'parse.js': 'export function parse() { throw 1; }' };
  expect(written(path, text, code)).toMatchObject([{ isEmpty }]);
});

test.each([
  [true, 'test/a.test.js', 'adds', 'sums > adds', 'adds'],
  [true, 'test/a.test.js', 'adds %i', 'test/a.test.js > sums > adds 2', 'sums > adds 2'],
  [true, 'test/a.test.js', 'adds', 'test/a.test.js sums adds', 'test/a.test.js sums adds'],
  [true, 'tests/test_a.py', 'test_a', 'tests.test_a.TestA > test_a[1]', 'test_a[1]'],
  [true, 'sum/a_test.go', 'TestA', 'x.org/m/sum TestA/one', 'x.org/m/sum TestA/one'],
  [true, 'src/sum.rs', 'adds', 'm src/lib.rs > sum::tests::adds', 'sum::tests::adds'],
  [true, 'src/test/java/ATest.java', 'adds', 'org.ATest$In > adds(int)[1]', 'adds(int)[1]'],
  [false, 'test/a.test.js', 'adds', 'never adds', 'never adds'],
  [false, 'test/a.test.js', 'adds', 'test/b.test.js > adds', 'adds'],
  [false, 'tests/test_a.py', 'test_a', 'tests.test_b > test_a', 'test_a'],
  [false, 'sum/a_test.go', 'TestA', 'x.org/m/other TestA', 'x.org/m/other TestA'],
  [false, 'tests/a.rs', 'adds', 'tests/b.rs > adds', 'adds'],
])('isReportedAs is %s for %s, %s and %s', (expected, path, name, id, reported) => {
  expect(isReportedAs({ path, name }, { id, name: reported, status: 'passed' })).toBe(expected);
});
