import { isSuiteFile, testsIn } from '../artifacts/suite/written-tests.ts';
import type { LineConfig } from '../engine/line/config.ts';
import type { Repository } from '../system/repository.ts';
import { TreeFiles } from '../system/tree-files.ts';

/** What verification will be unable to show on this line, each under the name that receipts give it. */
export async function missingGuarantees(
  { verify }: LineConfig,
  repository: Repository,
  commit: string,
): Promise<string[]> {
  const files = await TreeFiles.of(repository, commit, repository.root);
  const hasReport = verify.some(({ run }) => run.includes('DF_REPORT'));
  const knowsTests = files.paths.some((path) => isSuiteFile(files, path) && testsIn(files, path).length > 0);
  const unreported =
    'no verify command writes a report to $DF_REPORT, so only exit codes are known. These guarantees are missing: that each of the base\'s tests ran (every-test), and which new tests already pass there (new-tests). To add one, have the runner write JUnit XML or TAP there, as in `pytest --junitxml "$DF_REPORT"` or `node --test --test-reporter=junit --test-reporter-destination="$DF_REPORT"`';
  const unknown =
    'no tests were found in JavaScript, TypeScript, Python, Go, Rust or Java. This guarantee is missing: that the runner can still say no (control)';
  return [...(hasReport ? [] : [unreported]), ...(knowsTests ? [] : [unknown])];
}
