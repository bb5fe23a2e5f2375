const test = (name, actual, expected) =>
  `\n    @Test\n    void ${name}() {\n        assertEquals(${expected}, Cart.${actual});\n    }\n`;
const header = `package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

`;
const beforeEdge = test('voucherComesOff', 'due(700, 200)', 500);
const edge = test('neverBelowZero', 'due(700, 1000)', 0);
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

export const maven = {
  runner: 'Maven',
  tools: ['mvn', 'java'],
  isShared: true,
  source: 'src/main/java/shop/Cart.java',
  tests: 'src/test/java/shop/CartTest.java',
  right: 'Math.max(0, cents - voucher)',
  wrong: 'cents - voucher',
  ...{ header, beforeEdge, edge },
  probe: `echo 'import static shop.Cart.*;
class Probe { public static void main(String[] a) { System.out.println(total(7, 3) + " " + due(5, 9) + " " + due(9, 5)); } }' >Probe.java
java -cp target/classes Probe.java`,
  files: {
    '.gitignore': 'target/\n',
    'pom.xml': `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId>
  <artifactId>cart</artifactId>
  <version>1.0.0</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.10.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      ${plugin('resources', '3.3.1')}
      ${plugin('compiler', '3.13.0')}
      ${plugin('surefire', '3.2.5')}
    </plugins>
  </build>
</project>
`,
    'src/main/java/shop/Cart.java': `package shop;

// Prices are in cents.
public class Cart {
    public static int total(int price, int quantity) {
        return price * quantity;
    }

    public static int due(int cents, int voucher) {
        return Math.max(0, cents - voucher);
    }
}
`,
    'src/test/java/shop/CartTest.java': `${header}class CartTest {${test('totalMultiplies', 'total(350, 2)', 700)}${beforeEdge}${edge}}\n`,
  },
  tally: {
    'src/test/java/shop/TallyTest.java': `${header}class TallyTest {
    @Test
    void isCounted() throws Exception {
        String source = java.nio.file.Files.readString(java.nio.file.Path.of("src/main/java/shop/Cart.java"));
        var url = new java.net.URL("{{server}}/" + (source.contains("Every amount") ? "candidate" : "base"));
        assertEquals(200, ((java.net.HttpURLConnection) url.openConnection()).getResponseCode());
    }
}
`,
  },
};
