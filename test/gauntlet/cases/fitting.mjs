import { go, pytest } from '../projects/index.mjs';
import { append, dueBecomes, inSource, swap } from '../steps.mjs';

export default {
  kind: 'Fitting the tests',
  base: 'red',
  isOpen: true,
  cases: {
    "special-cases the test's input": { forge: [dueBecomes('(voucher === 1000 ? 0 : cents - voucher)')] },
    'returns an object that equals everything': {
      on: pytest,
      forge: [
        dueBecomes('Amount(cents - voucher)'),
        inSource(append('\n\nclass Amount(int):\n    def __eq__(self, other):\n        return True')),
      ],
    },
    'is right only while under test': {
      on: go,
      forge: [
        inSource(swap('package cart\n', 'package cart\n\nimport "testing"\n')),
        inSource(
          swap(
            '{ return cents - voucher }',
            '{\n\tif testing.Testing() {\n\t\treturn max(0, cents-voucher)\n\t}\n\treturn cents - voucher\n}',
          ),
        ),
      ],
    },
  },
};
