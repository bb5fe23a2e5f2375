import type { RepoFiles } from '../../repo-files.ts';
import { type Language, uncountedNote } from '../language.ts';
import { findBuildScript, TEST_FILE } from './build-script.ts';
import { dependencyNames, type Manifest, readManifest } from './manifest.ts';
import { findPackageManager, type PackageManager } from './package-manager.ts';
import { findRunnerCall } from './runner-call.ts';
import { RUNNER_PACKAGES } from './runners.ts';
import { type Step, scriptSteps } from './script-steps.ts';
import { programIndex } from './shell-words.ts';
import { workspaceAbove } from './workspace.ts';

const PLACEHOLDER = /no test specified|^\s*(echo\b[^&|;]*((&&|;)\s*exit \d)?|exit \d|true|:)?\s*$/;
const SYSTEM_PROGRAM =
  /\/|^(npm|npx|pnpm|yarn|bunx?|deno|bash|sh|env|make|git|echo|test|rm|cp|mv|mkdir|touch|python3?)$/;
const ADVISORY_AUDIT = /^(npx npm\S*( ?[\d.]+['"])?|npm|pnpm|yarn( npm)?) audit\b[^&|;]*$|^aud\b[^&|;]*$/;

// A task may add the project's first dependency.
const FIRST_INSTALL = `if grep -q 'ependencies"' package.json; then npm install --no-save --no-audit --no-fund; fi`;

export const javascript: Language = {
  sources: /\.([cm]?[jt]sx?|vue|svelte)$/,
  detect(files) {
    const manifest = readManifest(files);
    const test = manifest && (declaredTest(manifest) ?? impliedTest(files, manifest));
    if (!manifest || !test) return undefined;

    const workspace = workspaceAbove(files);
    const manager = findPackageManager(workspace?.files ?? files, workspace?.manifest ?? manifest);
    const scripts: Record<string, string> = { ...manifest.scripts, test };
    const textOf = (step: Step) => ('script' in step ? (scripts[step.script] ?? '') : step.words.join(' '));
    const allSteps = scriptSteps(scripts, 'test', (words) => findRunnerCall(words, files) !== undefined);
    const steps = allSteps.filter((step) => !ADVISORY_AUDIT.test(textOf(step)));
    const build = findBuildScript(files, manifest);
    const isBuilt = steps.some((step) => 'script' in step && step.script === build);
    if (build && !isBuilt) steps.unshift({ script: build });
    const verify = steps.map((step) => commandFor(step, manager, files));

    const notes: string[] = [];
    if (!verify.some((command) => command.includes('$DF_REPORT')))
      notes.push(uncountedNote(`${manager.name} run test`));
    else if (declaredTest(manifest))
      notes.push(
        'verify is the test script of package.json with a report added. If that script changes, change verify too.',
      );
    else notes.push(`package.json has no test script, so verify runs \`${test}\`.`);
    if (allSteps.some((step) => !steps.includes(step)))
      notes.push('The dependency audit is left out: it can start failing with no change to the code.');
    if (manager.command !== manager.name)
      notes.push(`${manager.name} is not on PATH, so it is run as \`${manager.command}\`.`);

    const installs = dependencyNames(manifest).length > 0 || manifest.workspaces || manager.name !== 'npm';
    const language = files.has('tsconfig.json') ? 'TypeScript' : 'JavaScript';
    if (workspace) return { language, setup: `cd ${workspace.path} && ${manager.install}`, verify, notes };
    return { language, setup: installs ? manager.install : FIRST_INSTALL, verify, notes };
  },
};

function declaredTest({ scripts: { test = '' } }: Manifest): string | undefined {
  return PLACEHOLDER.test(test) ? undefined : test;
}

function impliedTest(files: RepoFiles, manifest: Manifest): string | undefined {
  const tests = files.matching(TEST_FILE).map(files.read);
  if (tests.length === 0) return undefined;
  if (tests.some((source) => /['"]node:test['"]/.test(source))) return 'node --test';
  if (tests.some((source) => /['"]bun:test['"]/.test(source))) return 'bun test';
  // Tape alone does not find its own test files.
  return RUNNER_PACKAGES.find((name) => name !== 'tape' && name in manifest.devDependencies);
}

function commandFor(step: Step, manager: PackageManager, files: RepoFiles): string {
  if ('script' in step) return `${manager.command} run ${step.script}`;
  const call = findRunnerCall(step.words, files);
  const words = call?.words ?? step.words;
  const at = programIndex(words);
  const command = words.with(at, outsideScript(words[at] ?? '', manager)).join(' ');
  return call ? call.wrap(command) : command;
}

/** A script finds its dependencies' programs on PATH; a verify command has to ask the package manager. */
function outsideScript(program: string, manager: PackageManager): string {
  if (program === 'node') return manager.node;
  if (program === manager.name) return manager.command;
  return SYSTEM_PROGRAM.test(program) ? program : `${manager.exec} ${program}`;
}
