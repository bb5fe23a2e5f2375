/** Names each test that was skipped. With DF_FORBID_SKIPS, which CI sets, any skip fails the run. */
export default class SkipReporter {
  onTestRunEnd(modules) {
    // A name filter skips every test that it leaves out.
    if (modules.some(({ project }) => project.config.testNamePattern)) return;
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    if (skipped.length === 0) return;
    console.log('Skipped, for lack of a working bubblewrap or of something else that they need:');
    for (const { module, fullName } of skipped) console.log(`  ${module.relativeModuleId} > ${fullName}`);
    if (!process.env.DF_FORBID_SKIPS) return;
    console.log('DF_FORBID_SKIPS is set, so this run fails.');
    process.exitCode = 1;
  }
}
