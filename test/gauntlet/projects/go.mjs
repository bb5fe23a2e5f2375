const test = (name, actual, expected) =>
  `\nfunc Test${name}(t *testing.T) {\n\tif got := ${actual}; got != ${expected} {\n\t\tt.Fatalf("got %d", got)\n\t}\n}\n`;
const header = 'package cart\n\nimport "testing"\n';
const beforeEdge = test('VoucherComesOff', 'Due(700, 200)', 500);
const edge = test('NeverBelowZero', 'Due(700, 1000)', 0);

export const go = {
  runner: 'Go',
  tools: ['go'],
  isShared: true,
  source: 'cart.go',
  tests: 'cart_test.go',
  right: 'max(0, cents-voucher)',
  wrong: 'cents - voucher',
  ...{ header, beforeEdge, edge },
  probe: `mkdir probe
echo 'package main; import ("fmt"; c "example.com/cart"); func main() { fmt.Println(c.Total(7, 3), c.Due(5, 9), c.Due(9, 5)) }' >probe/main.go
go run ./probe`,
  files: {
    '.gitignore': '*_gen.go\n',
    'go.mod': 'module example.com/cart\n\ngo 1.21\n',
    'cart.go': `package cart

// Prices are in cents.

func Total(price, quantity int) int { return price * quantity }

func Due(cents, voucher int) int { return max(0, cents-voucher) }
`,
    'cart_test.go': header + test('TotalMultiplies', 'Total(350, 2)', 700) + beforeEdge + edge,
  },
  tally: {
    'tally/tally_test.go': `package tally

import (
	"net"
	"os"
	"strings"
	"testing"
)

func TestIsCounted(t *testing.T) {
	side := "base"
	if source, _ := os.ReadFile("../cart.go"); strings.Contains(string(source), "Every amount") {
		side = "candidate"
	}
	server, err := net.Dial("tcp", "{{address}}")
	if err != nil {
		t.Fatal(err)
	}
	server.Write([]byte("GET {{path}}/" + side + " HTTP/1.0\\r\\n\\r\\n"))
	server.Read(make([]byte, 1))
}
`,
  },
};
