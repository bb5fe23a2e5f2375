import type { JudgeChange } from '../judge-files.ts';
import { nameOf } from '../tree.ts';
import { languageOf, looksLikeCheck } from './conventions.ts';
import { runsDoctests } from './doctests.ts';
import { withBaseRules, withGradleJudge, withoutSources } from './mixed/build-files.ts';
import { PYTHON, RUST, withExamples } from './mixed/doc-examples.ts';
import { manifestReader } from './mixed/manifests.ts';
import { emptied, onNewLines, type Parts, spliced, textOf } from './mixed/parts.ts';
import { rustTestsOnly, withRustTests } from './mixed/rust.ts';
import { joined } from './paths.ts';
import type { Survey } from './survey.ts';
import type { Kind } from './tree.ts';

type Found = Omit<JudgeChange, 'path'> | undefined;

/** Nothing, if the candidate's text has the base's judge already. */
const mixed = (kind: Kind, candidate: string, withBaseJudge: string, withBaseCode: string): Found =>
  withBaseJudge === candidate ? undefined : { kind, mixed: { withBaseJudge, withBaseCode } };

const textsOf = (path: string, { change }: Survey) => [change.base.read(path), change.candidate.read(path)] as const;
const isKept = (path: string, { change }: Survey) => change.base.has(path) && change.candidate.has(path);

function ofManifest(path: string, survey: Survey, read: (text: string) => Parts | undefined): Found {
  const [baseText, text] = textsOf(path, survey);
  const [before, after] = [read(baseText), read(text)];
  if (!after || text === '')
    return baseText === '' && survey.change.candidate.has(path) ? undefined : { kind: 'runner' };
  // Mending a manifest that nothing could read is work on the code.
  if (!before && baseText !== '') return undefined;
  const base = before ?? emptied(after);
  const join = (code: Parts, judge: Parts) =>
    textOf(/\.(json|xml)$/.test(path) ? spliced(code, judge) : onNewLines(spliced(code, judge)));
  const withBaseJudge = join(after, base);
  if (withBaseJudge === textOf(after)) return undefined;
  return mixed('runner', text, withBaseJudge, baseText === '' ? text : join(base, after));
}

/** The Rust source on the other side of a move: it has come or gone, and has a test of the same name. */
function movedWith(path: string, { change }: Survey): string | undefined {
  const [own, other] = change.base.has(path) ? [change.base, change.candidate] : [change.candidate, change.base];
  // Tests that a macro writes are known by its first argument.
  const namesIn = (text: string) => rustTestsOnly(text).match(/\bfn \w+|^ {4}\w+! ?[({]\s*\w+/gm) ?? [];
  const names = new Set<string>(namesIn(own.read(path)));
  const isPartner = (one: string) =>
    namesIn(other.read(one)).filter((name) => names.has(name)).length * 2 >= names.size;
  return names.size > 0
    ? change.changed.find((one) => one.endsWith('.rs') && !own.has(one) && isPartner(one))
    : undefined;
}

function ofRust(path: string, survey: Survey): Found {
  const { base, candidate } = survey.change;
  const partner = isKept(path, survey) ? undefined : movedWith(path, survey);
  if (!candidate.has(path)) return !partner && rustTestsOnly(base.read(path)) ? { kind: 'test' } : undefined;
  const [before, after] = [base.read(partner ?? path), candidate.read(path)];
  const join = (code: string, judge: string) => withExamples(withRustTests(code, judge), judge, RUST);
  return mixed('test', after, join(after, before), base.has(path) ? join(before, after) : after);
}

function ofBuildFile(path: string, survey: Survey): Found {
  const { change, treeFor } = survey;
  if (!isKept(path, survey)) return { kind: 'runner' };
  const [before, after] = textsOf(path, survey);
  if (path.includes('.gradle'))
    return mixed('runner', after, withGradleJudge(after, before), withGradleJudge(before, after));
  const isProduct = (one: string) => languageOf(one) === 'c' && !treeFor(one).byConvention(one) && !looksLikeCheck(one);
  const sources = change.changed.filter((one) => isProduct(one) && !isKept(one, survey));
  const exists = (name: string) => change.base.has(joined(path, `../${name}`));
  const added = sources.filter((one) => !change.base.has(one));
  return mixed('runner', after, withBaseRules(before, after, sources, exists), withoutSources(after, added));
}

/** How to split a manifest or a build file, if the path is one. */
export function projectFileSplitter(path: string, survey: Survey): (() => Found) | undefined {
  const read = manifestReader(path, survey);
  if (read) return () => ofManifest(path, survey, read);
  const isMade = survey.verify.makefiles.has(path) || survey.checks.makefiles.has(path);
  const isBuildFile = isMade || /^(CMakeLists\.txt|build\.gradle(\.kts)?)$/.test(nameOf(path));
  return isBuildFile ? () => ofBuildFile(path, survey) : undefined;
}

/** The tests inside one of the product's own sources. */
export function inlineTests(path: string, survey: Survey): Found {
  if (path.endsWith('.rs')) return ofRust(path, survey);
  if (!path.endsWith('.py') || !isKept(path, survey) || !runsDoctests(path, survey)) return undefined;
  const [before, after] = textsOf(path, survey);
  return mixed('test', after, withExamples(after, before, PYTHON), withExamples(before, after, PYTHON));
}
