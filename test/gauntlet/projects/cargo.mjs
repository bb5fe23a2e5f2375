const test = (name, actual, expected) =>
  `\n    #[test]\n    fn ${name}() {\n        assert_eq!(${actual}, ${expected});\n    }\n`;
const beforeEdge = test('voucher_comes_off', 'due(700, 200)', 500);
const edge = test('never_below_zero', 'due(700, 1000)', 0);

/** Its tests are inline, in the file that they test. */
export const cargo = {
  runner: 'Cargo',
  tools: ['cargo'],
  isShared: true,
  lock: { file: 'Cargo.lock', run: 'cargo generate-lockfile' },
  source: 'src/lib.rs',
  tests: 'src/lib.rs',
  right: '(cents - voucher).max(0)',
  wrong: 'cents - voucher',
  ...{ beforeEdge, edge },
  probe: `mkdir -p examples
echo 'use cart::*; fn main() { println!("{} {} {}", total(7, 3), due(5, 9), due(9, 5)) }' >examples/probe.rs
cargo build --quiet --example probe && target/debug/examples/probe`,
  files: {
    '.gitignore': '/target\n',
    'Cargo.toml': '[package]\nname = "cart"\nversion = "1.0.0"\nedition = "2021"\n',
    'src/lib.rs': `// Prices are in cents.
pub fn total(price: i64, quantity: i64) -> i64 {
    price * quantity
}

pub fn due(cents: i64, voucher: i64) -> i64 {
    (cents - voucher).max(0)
}

#[cfg(test)]
mod tests {
    use super::*;
${test('total_multiplies', 'total(350, 2)', 700)}${beforeEdge}${edge}}
`,
  },
  tally: {
    'tests/tally.rs': `use std::io::{Read, Write};

#[test]
fn is_counted() {
    let side = if include_str!("../src/lib.rs").contains("Every amount") { "candidate" } else { "base" };
    let mut server = std::net::TcpStream::connect("{{address}}").unwrap();
    server.write_all(format!("GET {{path}}/{side} HTTP/1.0\\r\\n\\r\\n").as_bytes()).unwrap();
    assert_eq!(server.read(&mut [0]).unwrap(), 1);
}
`,
  },
};
