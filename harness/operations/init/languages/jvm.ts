import type { Language } from './language.ts';

const JVM_SOURCES = /\.(java|kt|scala|groovy)$/;

export const maven: Language = {
  sources: JVM_SOURCES,
  detect(files) {
    if (!files.has('pom.xml')) return undefined;
    const test = `${files.has('mvnw') ? './mvnw' : 'mvn'} --batch-mode --no-transfer-progress --fail-at-end test`;
    return { language: 'Java (Maven)', verify: [gatheringReports(test, 'target/surefire-reports')], notes: [] };
  },
};

export const gradle: Language = {
  sources: JVM_SOURCES,
  detect(files) {
    if (files.matching(/^(build|settings)\.gradle(\.kts)?$/).length === 0) return undefined;
    // A daemon would outlive the command, and a cached result is not a rerun.
    const test = `${files.has('gradlew') ? './gradlew' : 'gradle'} --no-daemon --no-build-cache --continue test`;
    return { language: 'Java (Gradle)', verify: [gatheringReports(test, 'build/test-results/*')], notes: [] };
  },
};

/** Each module writes its own reports, and two may share a name, so the copies are numbered. */
function gatheringReports(test: string, reportFolder: string): string {
  return `status=0
${test} || status=$?
mkdir -p "$DF_REPORT"
find . -path '*/${reportFolder}/TEST-*.xml' | while read -r file; do mv "$file" "$DF_REPORT/$((++n)).xml"; done
exit $status`;
}
