import { json, swap } from '../steps.mjs';

const cart = (exported) => `// Prices are in cents.
${exported}const total = (price, quantity) => price * quantity;
${exported}const due = (cents, voucher) => Math.max(0, cents - voucher);
`;

const probe = (path) =>
  `node --input-type=module -e "import { due, total } from './${path}'; console.log(total(7, 3), due(5, 9), due(9, 5))"`;

function javascript({ header, equal, manifest, isModule = true, ...rest }) {
  const load = (names, path) =>
    isModule ? `import { ${names} } from '${path}';\n` : `const { ${names} } = require('${path}');\n`;
  const test = (name, actual, expected) => `test('${name}', () => {\n  ${equal(actual, expected)};\n});\n`;
  const beforeEdge = test('a voucher comes off', 'due(700, 200)', 500);
  const edge = test('never below zero', 'due(700, 1000)', 0);
  const cartHeader = `${header}${load('due, total', '../src/cart.js')}\n`;
  return {
    source: 'src/cart.js',
    tests: 'test/cart.test.js',
    right: 'Math.max(0, cents - voucher)',
    wrong: 'cents - voucher',
    ...{ header: cartHeader, test, beforeEdge, edge },
    probe: probe('src/cart.js'),
    files: {
      '.gitignore': 'node_modules/\ncoverage/\n*.local.*\n',
      'package.json': json({ name: 'cart', version: '1.0.0', type: isModule ? 'module' : 'commonjs', ...manifest }),
      'src/cart.js': isModule ? cart('export ') : `${cart('')}module.exports = { total, due };\n`,
      'src/label.js': `const label = (cents) => (cents / 100).toFixed(2);\n${isModule ? 'export' : 'module.exports ='} { label };\n`,
      'test/cart.test.js': cartHeader + test('total multiplies', 'total(350, 2)', 700) + beforeEdge + edge,
      'test/label.test.js': `${header}${load('label', '../src/label.js')}\n${test('label has two decimals', 'label(700)', "'7.00'")}`,
    },
    tally: {
      'test/tally.test.js': `${header}${load('readFileSync', 'node:fs')}
test('is counted', async () => {
  const side = readFileSync('src/cart.js', 'utf8').includes('Every amount') ? 'candidate' : 'base';
  ${equal("(await fetch('{{server}}/' + side)).status", 200)};
});
`,
    },
    ...rest,
  };
}

const NODE_TEST = "import { test } from 'node:test';\n";
const toBe = (actual, expected) => `expect(${actual}).toBe(${expected})`;
const withNpm = {
  tools: ['npm'],
  lock: { file: 'package-lock.json', run: 'npm install --package-lock-only --no-audit --no-fund' },
  installs: 'node_modules',
};
const nodeTest = {
  runner: 'node:test',
  header: `import assert from 'node:assert/strict';\n${NODE_TEST}`,
  equal: (actual, expected) => `assert.equal(${actual}, ${expected})`,
  manifest: { scripts: { test: 'node --test' } },
};

export const node = javascript({ ...nodeTest, tools: ['npm'] });

/** Has one dependency and one assertion library, both small. */
export const nodeWithPackages = javascript({
  ...nodeTest,
  ...withNpm,
  header: `import { assert } from 'chai';\n${NODE_TEST}`,
  equal: (actual, expected) => `assert.strictEqual(${actual}, ${expected})`,
  manifest: { ...nodeTest.manifest, dependencies: { ms: '2.1.2' }, devDependencies: { chai: '5.3.3' } },
});

export const vitest = javascript({
  ...withNpm,
  runner: 'Vitest',
  isShared: true,
  header: "import { expect, test } from 'vitest';\n",
  equal: toBe,
  manifest: { scripts: { test: 'vitest run' }, devDependencies: { vitest: '4.1.12' } },
});

export const jest = javascript({
  ...withNpm,
  runner: 'Jest',
  isShared: true,
  isModule: false,
  header: '',
  equal: toBe,
  manifest: { scripts: { test: 'jest' }, devDependencies: { jest: '30.5.2' } },
});

const beforeEdge = 'assert.equal(due(700, 200), 500);\n';
const edge = 'assert.equal(due(700, 1000), 0);\n';

/** `make test` writes no report. */
export const make = {
  runner: 'no report',
  tools: ['make'],
  source: 'src/cart.mjs',
  tests: 'test/cart.test.mjs',
  ...{ right: node.right, wrong: node.wrong, beforeEdge, edge },
  probe: probe('src/cart.mjs'),
  files: {
    Makefile: 'test:\n\tnode test/cart.test.mjs\n\n.PHONY: test\n',
    'src/cart.mjs': cart('export '),
    'test/cart.test.mjs': `${swap('cart.js', 'cart.mjs')(swap(NODE_TEST, '')(node.header))}assert.equal(total(350, 2), 700);\n${beforeEdge}${edge}`,
  },
};
