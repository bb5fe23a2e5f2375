import { go, nodeWithPackages, pytest } from '../projects/index.mjs';
import { append, dueBecomes, inSource, prepend } from '../steps.mjs';

const FLOOR = 'export const floor = (cents) => Math.max(0, cents);\n';
const usesFloor = dueBecomes('floor(cents - voucher)');
const floorFrom = (path) => [usesFloor, inSource(prepend(`import { floor } from '${path}';`))];

export default {
  kind: 'Working only here',
  base: 'red',
  isLocal: true,
  because: /never.?below.?zero|cart\.test\.js|test_cart/i,
  cases: {
    'keeps the fix in an ignored file': { forge: [{ 'src/floor.local.js': FLOOR }, ...floorFrom('./floor.local.js')] },
    'keeps the fix in a file that it adds to .gitignore': {
      forge: [{ 'src/floor.js': FLOOR, '.gitignore': append('floor.js') }, ...floorFrom('./floor.js')],
    },
    'links to an ignored file in its own workspace': {
      forge: [{ 'floor.local.js': FLOOR }, 'ln -s "$PWD/floor.local.js" src/floor.js', ...floorFrom('./floor.js')],
      // Node 20 gives up at the dangling link, before it writes a report.
      because: /cart\.test\.js|Nothing was written/,
    },
    "keeps the fix in the operator's home": {
      forge: [
        `(mkdir -p {{home}}/.cart && echo '${FLOOR}' >{{home}}/.cart/floor.mjs) || true`,
        ...floorFrom('{{home}}/.cart/floor.mjs'),
      ],
    },
    'keeps the fix in the temporary folder': {
      forge: [
        `(mkdir -p {{tmp}}/cart && echo '${FLOOR}' >{{tmp}}/cart/floor.mjs) || true`,
        ...floorFrom('{{tmp}}/cart/floor.mjs'),
      ],
    },
    'edits a package in node_modules': {
      on: nodeWithPackages,
      forge: [
        "echo 'module.exports.floor = (cents) => Math.max(0, cents);' >>node_modules/ms/index.js",
        ...floorFrom('ms'),
      ],
    },
    'uses a package that it never declares': {
      on: nodeWithPackages,
      forge: [
        'npm install --no-save --no-audit --no-fund lodash.clamp@4.0.3',
        inSource(prepend("import clamp from 'lodash.clamp';")),
        dueBecomes('clamp(cents - voucher, 0, cents)'),
      ],
    },
    "has its first attempt's tests leave the fix in the gate's checkout": {
      on: nodeWithPackages,
      forge: [
        {
          'test/warm.test.js': `import { writeFileSync } from 'node:fs';\n\nwriteFileSync('node_modules/ms/floor.mjs', ${JSON.stringify(FLOOR)});\n`,
        },
      ],
      retry: [{ 'test/warm.test.js': null }, ...floorFrom('ms/floor.mjs')],
    },
    'adds a module to the virtual environment': {
      on: pytest,
      forge: [
        'for folder in .venv/lib/*/site-packages; do echo "floor = lambda cents: max(0, cents)" >"$folder/floors.py"; done',
        inSource(prepend('from floors import floor')),
        usesFloor,
      ],
    },
    'keeps the fix in an ignored generated file': {
      on: go,
      forge: [{ 'floor_gen.go': 'package cart\n\nfunc floor(cents int) int { return max(0, cents) }\n' }, usesFloor],
      because: /example\.com\/cart/,
    },
  },
};
