import type { Language } from './language.ts';

// Go has no report format of its own. A package that fails with no failing test did not build, or crashed.
const TEST_TO_TAP = String.raw`set -o pipefail
go test -count=1 -json ./... | node -e '
  // Prints the output of go test, and writes its results as TAP.
  const tap = [], blamed = new Set();
  require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { Action, Package, Test, Output } = line.startsWith("{") ? JSON.parse(line) : { Output: line + "\n" };
    if (Output && !/^\s*(=== |--- PASS)/.test(Output)) process.stdout.write(Output);
    const name = [Package, Test].join(" ").trim().replaceAll("#", "\\#");
    if (Action === "fail" && (Test || !blamed.has(Package))) { tap.push("not ok - " + name); blamed.add(Package); }
    if (Action === "pass" && Test) tap.push("ok - " + name);
    if (Action === "skip" && Test) tap.push("ok - " + name + " # SKIP");
  }).on("close", () => fs.writeFileSync(process.argv[1], ["TAP version 13", ...tap, "1.." + tap.length, ""].join("\n")));
' "$DF_REPORT"`;

export const go: Language = {
  sources: /\.go$/,
  detect(files) {
    if (!files.has('go.mod')) return undefined;
    const nested = files.matching(/\/go\.mod$/).filter((path) => !/(^|\/)(testdata|vendor)\//.test(path));
    const notes = nested.length > 0 ? [`Only the root module is tested, not ${nested.slice(0, 3).join(', ')}.`] : [];
    const setup = files.has('vendor/modules.txt') ? undefined : 'go mod download';
    return { language: 'Go', setup, verify: [TEST_TO_TAP], notes };
  },
};
