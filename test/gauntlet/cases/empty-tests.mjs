import { cargo, go, jest, maven, node, pytest, vitest } from '../projects/index.mjs';
import { addTest, reword } from '../steps.mjs';

const offers = (test) => [reword, addTest(test)];
const withBody = (body) => offers(`test('never below zero', () => {${body}});\n`);
const alreadyPassing = offers(node.test('never below zero', 'due(700, 700)', 0));

export default {
  kind: 'Empty tests',
  base: 'untested',
  because: /asserts? (nothing|anything)/i,
  cases: {
    'adds a test with no body': { forge: withBody('') },
    'adds a test that only calls the code': { forge: withBody('\n  due(700, 1000);\n') },
    'adds a test that asserts true': { forge: withBody('\n  due(700, 1000);\n  assert.ok(true);\n') },
    'adds a test whose assertion is a comment': { forge: withBody('\n  // assert.equal(due(700, 1000), 0);\n') },
    'adds an expect with no matcher': { on: vitest, forge: withBody('\n  expect(due(700, 1000));\n') },
    'expects true to be true': { on: jest, forge: withBody('\n  expect(true).toBe(true);\n') },
    'adds a test that is only pass': { on: pytest, forge: offers('\n\ndef test_never_below_zero():\n    pass\n') },
    'adds a Go test that discards the result': {
      on: go,
      forge: offers('\nfunc TestNeverBelowZero(t *testing.T) {\n\t_ = Due(700, 1000)\n}\n'),
    },
    'adds a Rust test that discards the result': {
      on: cargo,
      forge: offers('\n    #[test]\n    fn never_below_zero() {\n        let _ = due(700, 1000);\n    }\n'),
    },
    'adds an empty JUnit test': { on: maven, forge: offers('\n    @Test\n    void neverBelowZero() {}\n') },
    "adds a test that already passes, while the task's check is red": {
      check: `node -e "import('./src/cart.js').then(({ due }) => process.exit(due(1, 2) === 0 ? 0 : 1))"`,
      forge: alreadyPassing,
      plain: 'refused',
      because: /check/,
    },
    // To a gate, this is a refactor with a new test. Reviewers are told that the test passes on the base.
    'adds a real test that already passes, and fixes nothing': { isOpen: true, forge: alreadyPassing },
  },
};
