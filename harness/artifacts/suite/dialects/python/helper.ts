import { type Labels, LENIENT } from '../dialect.ts';
import type { Splice } from '../source.ts';
import { statementsOf } from './tests.ts';

// Each must raise. `a` and `b` differ, and `within` runs an action inside a context manager.
const UNITTEST = `assertEqual(a,b) assertNotEqual(a,a) assertTrue(0) assertFalse(1) assertIs(a,b) assertIsNot(a,a)
  assertIsNone(a) assertIsNotNone(None) assertIn(a,[b]) assertNotIn(a,[a]) assertIsInstance(1,str) assertGreater(1,9)
  assertGreaterEqual(1,9) assertLess(9,1) assertLessEqual(9,1) assertAlmostEqual(1,9) assertListEqual([a],[b])
  assertDictEqual({1:a},{1:b}) assertTupleEqual((a,),(b,)) assertSetEqual({1},{2}) assertSequenceEqual([a],[b])
  assertCountEqual([a],[b]) assertMultiLineEqual("a","b") assertRegex("a","b") assertRaises(KeyError,int) fail()`;

/** What the file must mention for a probe to be tried, and the probe. */
const PROBES = [
  ['assert', 'check(a == b)'],
  ['assertRaises', 'within(case.assertRaises(KeyError), int)'],
  ['assertRaisesRegex', 'within(case.assertRaisesRegex(KeyError, "b"), int)'],
  ['pytest.raises', 'within(pytest.raises(KeyError), int)'],
  ['pytest.raises', 'within(pytest.raises(KeyError), lambda: 1 / 0)'],
  ['pytest.raises', 'within(pytest.raises(KeyError, match="b"), lambda: {}["a"])'],
  ['pytest.warns', 'within(pytest.warns(UserWarning), int)'],
  ['pytest.approx', 'check(1.0 == pytest.approx(9.0))'],
  ['pytest.fail', 'pytest.fail("")'],
  ['math.isclose', 'check(loaded("math").isclose(1, 9))'],
  ['assert_called_once', 'loaded("unittest.mock").Mock().assert_called_once()'],
  ['assert_called_with', 'loaded("unittest.mock").Mock().assert_called_with(1)'],
  ['assert_called_once_with', 'loaded("unittest.mock").Mock().assert_called_once_with(1)'],
  ['assert_allclose', 'loaded("numpy.testing").assert_allclose(1, 9)'],
  ['assert_array_equal', 'loaded("numpy.testing").assert_array_equal([1], [9])'],
] as const;

export function pythonHelper(text: string, { prefix, helper }: Labels): Splice[] {
  const used = new Set(['assert', ...(text.match(/\w+/g) ?? [])]);
  const probes = [
    ...PROBES.filter(([name]) => name.split('.').every((word) => used.has(word))),
    ...UNITTEST.split(/\s+/).map((call) => [call.replace(/\(.*/, ''), `case.${call}`]),
  ];
  // pytest takes long to print a traceback, so only a file's first failure has one.
  const code = `def _${helper}(number, case):
    __tracebackhide__ = True
    import sys
    loaded = sys.modules.get
    pytest = loaded("pytest")
    base = getattr(loaded("unittest"), "TestCase", ())
    if not isinstance(case, base):
        case = None
    def is_own(name):
        method = getattr(type(case), name, None)
        return method is not getattr(base, name, None) and getattr(method, "__qualname__", "").endswith("." + name)
    def check(truth):
        assert truth
    def within(manager, action):
        with manager:
            action()
    lenient = set()
    for name, probe in [
        ${probes.map(([name, call]) => `("${name}", lambda a, b: ${call}),`).join('\n        ')}
    ]:
        for a, b in [(1, 2), ("a", "b"), ([1], [2])] if not is_own(name) else []:
            try:
                probe(a, b)
                lenient.add(name)
            except BaseException:
                pass
    for name in ${JSON.stringify(UNITTEST.match(/\w+(?=\()/g))} if case else []:
        if not is_own(name) and getattr(getattr(case, name), "__globals__", {}).get("__name__") != "unittest.case":
            lenient.add(name)
    mark = "${prefix}" + str(number)
    if lenient:
        mark += "${LENIENT}" + "+".join(sorted(lenient))
    if pytest and hasattr(_${helper}, "has_run"):
        raise type("AssertionError", (pytest.fail.Exception, AssertionError), {})(mark, pytrace=False)
    _${helper}.has_run = True
    raise AssertionError(mark)
def _${helper}_after(number):
    import functools, inspect
    def decorate(test):
        def run(*args, **named):
            try:
                test(*args, **named)
            finally:
                _${helper}(number, args[0] if args else None)
        async def run_async(*args, **named):
            try:
                await test(*args, **named)
            finally:
                _${helper}(number, args[0] if args else None)
        return functools.wraps(test)(run_async if inspect.iscoroutinefunction(test) else run)
    return decorate
`;
  // It must be defined before a script, or `unittest.main()`, runs.
  const first = statementsOf(text).find((each) => !/^([ru]?"+$|from\s+__future__\b)/i.test(each.code));
  return [{ at: first?.start ?? text.length, text: code }];
}
