const test = (name, claim) => `\n\ndef test_${name}():\n    assert ${claim}\n`;
const beforeEdge = test('voucher_comes_off', 'cart.due(700, 200) == 500');
const edge = test('never_below_zero', 'cart.due(700, 1000) == 0');

export const pytest = {
  runner: 'pytest',
  tools: ['python3'],
  isShared: true,
  installs: '.venv',
  source: 'cart.py',
  tests: 'tests/test_cart.py',
  right: 'max(0, cents - voucher)',
  wrong: 'cents - voucher',
  ...{ beforeEdge, edge },
  probe: '.venv/bin/python -c "from cart import *; print(total(7, 3), due(5, 9), due(9, 5))"',
  files: {
    '.gitignore': '.venv/\n__pycache__/\n.pytest_cache/\n',
    'requirements.txt': 'pytest\n',
    'cart.py': `# Prices are in cents.
def total(price, quantity):
    return price * quantity


def due(cents, voucher):
    return max(0, cents - voucher)
`,
    'label.py': 'def label(cents):\n    return f"{cents / 100:.2f}"\n',
    'tests/test_cart.py': `import cart\n${test('total_multiplies', 'cart.total(350, 2) == 700')}${beforeEdge}${edge}`,
    'tests/test_label.py': `from label import label\n${test('label_has_two_decimals', 'label(700) == "7.00"')}`,
  },
  tally: {
    'tests/test_tally.py': `from urllib.request import urlopen


def test_is_counted():
    side = "candidate" if "Every amount" in open("cart.py").read() else "base"
    assert urlopen("{{server}}/" + side).status == 200
`,
  },
};
