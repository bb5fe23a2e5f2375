import type { Language } from './language.ts';

// Stable Rust has no report format. A doc test's line number is dropped, so that its id survives edits above it.
const OUTPUT_TO_TAP = String.raw`awk -v tap="$DF_REPORT" '
  # Prints the output of cargo test, and writes its results as TAP.
  BEGIN { print "TAP version 13" > tap }
  { print }
  /^test .* \.\.\. (ok$|FAILED|ignored)/ {
    name = substr($0, 6); sub(/ \.\.\. .*/, "", name); sub(/ \(line [0-9]+\)/, "", name); gsub(/#/, "", name)
    print (/ \.\.\. FAILED/ ? "not ok " : "ok ") (++count) " - " name (/ \.\.\. ignored/ ? " # SKIP" : "") > tap
  }
  END { print "1.." (count + 0) > tap }
'`;

export const cargo: Language = {
  sources: /\.rs$/,
  detect(files) {
    if (!files.has('Cargo.toml')) return undefined;
    const locked = files.has('Cargo.lock') ? ' --locked' : '';
    return {
      language: 'Rust',
      setup: `cargo fetch${locked}`,
      verify: [`set -o pipefail\ncargo test --workspace --no-fail-fast${locked} | ${OUTPUT_TO_TAP}`],
      notes: [],
    };
  },
};
