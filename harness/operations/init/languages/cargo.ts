import type { Language } from './language.ts';

// Stable Rust has no report format. A doc test's line number is dropped, so that its id survives edits above it.
// Each binary is a subtest, since two may hold tests of one name. A child process may print before a test's result.
const OUTPUT_TO_TAP = String.raw`awk -v tap="$DF_REPORT" '
  # Prints the output of cargo test, and writes its results as TAP.
  function finish() { if (count) print "    1.." count "\nok " (++binaries) " - " binary > tap; count = 0 }
  BEGIN { print "TAP version 13" > tap; binary = "tests" }
  { print }
  /^ +Doc-tests / { finish(); binary = "doc-tests" }
  /^ +Running .*\)$/ {
    finish(); binary = $2
    if (binary == "unittests") { binary = $NF; gsub(/.*\/|-[0-9a-f]+\)$/, "", binary); binary = binary " " $3 }
  }
  /^test .* \.\.\. / { name = substr($0, 6); sub(/ \.\.\. .*/, "", name); sub(/ \(line [0-9]+\)/, "", name); gsub(/#/, "", name) }
  name != "" && /(^| \.\.\. )(ok$|FAILED|ignored)/ {
    if (!count) print "# Subtest: " binary > tap
    print (/(^| \.\.\. )FAILED/ ? "    not ok " : "    ok ") (++count) " - " name (/ \.\.\. ignored/ ? " # SKIP" : "") > tap
    name = ""
  }
  END { finish(); print "1.." (binaries + 0) > tap }
'`;

export const cargo: Language = {
  sources: /\.rs$/,
  detect(files) {
    if (!files.has('Cargo.toml')) return undefined;
    const locked = files.has('Cargo.lock') ? ' --locked' : '';
    return {
      language: 'Rust',
      setup: `cargo fetch${locked}`,
      verify: [`set -o pipefail\ncargo test --workspace --no-fail-fast${locked} --color never 2>&1 | ${OUTPUT_TO_TAP}`],
      notes: [],
    };
  },
};
