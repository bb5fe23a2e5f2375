import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { MOST } from './limits.ts';
import { excerpt } from './malformed.ts';
import { hasTooManyTests, type Reading, type ReportedCase, TOO_MANY_TESTS } from './test-case.ts';

interface Element {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

const isSuite = ({ tag }: Element) => tag === 'testsuite' || tag === 'testsuites';
const isFailure = ({ tag }: Element) => tag === 'failure' || tag === 'error';
const isFailed = ({ status }: ReportedCase) => status === 'failed';
// XML cannot hold an escape character, so pytest spells its colour codes out.
const messageOf = ({ attributes, text }: Element) => (attributes.message?.trim() || text).replace(/#x1B\[[\d;]*m/g, '');
// `node --test` escapes a quotation mark twice.
const nameOf = ({ attributes }: Element) => (attributes.name ?? '').replaceAll('&quot;', '"');
const refuse = (problem: string): Reading => ({ cases: [], problems: [problem] });

export function readJunit(xml: string): Reading {
  if (/<!ENTITY/i.test(xml.replace(/<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)/gs, ''))) {
    return refuse('The report declares entities in a DOCTYPE, which could rewrite its results. Write plain JUnit XML.');
  }
  if (hasTooManyTests(xml, /<(?:\w+:)?testcase\b/gi)) return refuse(TOO_MANY_TESTS);
  // The parser alone would accept a report that was cut off.
  const validity = XMLValidator.validate(xml);
  if (validity !== true) {
    const { line, msg } = validity.err;
    return refuse(
      `The report is cut off or is not well-formed XML (line ${line}: ${excerpt(msg).replace(/\s+/g, ' ')}). Check that the test run finished.`,
    );
  }
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    htmlEntities: true,
    ignorePiTags: true,
    maxNestedTags: MOST.reportLevels,
  });
  const roots = toElements(parser.parse(xml));
  const stranger = roots.find((root) => !isSuite(root));
  if (stranger)
    return refuse(`The report is XML with the root <${stranger.tag}>. JUnit XML has <testsuites> or <testsuite>.`);

  const problems: string[] = [];
  const cases = roots.flatMap((root) => readSuite(root, [], problems));
  // `node --test` counts a parent test's own failure only in its closing comments.
  const tallied = /<!-- (?:fail|cancelled) [1-9]\d* -->/.test(xml.slice(-400));
  if (tallied && problems.length === 0 && !cases.some(isFailed)) {
    problems.push('The summary counts a failure, but no test case failed. Look at the hooks and the parent tests.');
  }
  return { cases, problems };
}

function readSuite(suite: Element, parents: string[], problems: string[]): ReportedCase[] {
  // Python's xmlrunner ends a suite's name with the time of the run.
  const name = nameOf(suite).replace(/-\d{14}$/, '');
  const suites = suite.tag === 'testsuite' ? [...parents, name] : parents;
  const label = name ? `The suite "${name}"` : 'The report';
  const problemsBefore = problems.length;

  const cases = suite.children.flatMap((child) => {
    if (child.tag === 'testcase') return readCase(child, suites);
    if (isFailure(child)) problems.push(`${label} failed outside any test: ${messageOf(child) || 'no reason given'}`);
    return isSuite(child) ? readSuite(child, suites, problems) : [];
  });
  const declared = (Number(suite.attributes.failures) || 0) + (Number(suite.attributes.errors) || 0);
  const unexplained =
    declared - suite.children.filter((child) => isTodo(child) && child.children.some(isFailure)).length;
  if (unexplained > 0 && problems.length === problemsBefore && !cases.some(isFailed)) {
    problems.push(
      `${label} counts ${declared} failed, but none of its test cases failed. Look at its set-up and teardown.`,
    );
  }
  return cases;
}

/** `node --test` runs a todo test and records its failure, without failing the run. */
const isTodo = ({ children }: Element) =>
  children.some(({ tag, attributes }) => tag === 'skipped' && attributes.type === 'todo');

function readCase(testCase: Element, suites: string[]): ReportedCase {
  const { classname, status = '' } = testCase.attributes;
  // `node --test` gives every case the class name "test".
  const identity = {
    name: nameOf(testCase) || 'unnamed',
    suites,
    className: classname === 'test' ? undefined : classname,
  };
  const failure = testCase.children.find(isFailure);
  const skip = testCase.children.find(({ tag }) => tag === 'skipped');
  if (failure && !isTodo(testCase)) return { ...identity, status: 'failed', message: messageOf(failure) };
  if (skip) return { ...identity, status: 'skipped', message: messageOf(skip) };
  if (/^(?:fail|error)/i.test(status)) return { ...identity, status: 'failed' };
  return { ...identity, status: /^(?:notrun|disabled|skipped|pending)$/i.test(status) ? 'skipped' : 'passed' };
}

type OrderedNode = Record<string, unknown>;

function toElements(nodes: OrderedNode[]): Element[] {
  return nodes.flatMap(({ ':@': attributes = {}, ...node }) => {
    const [tag, content] = Object.entries(node)[0] ?? [];
    if (!tag || !Array.isArray(content)) return [];
    const text = content.map((child: OrderedNode) => child['#text'] ?? '').join('');
    const named = Object.entries(attributes as Element['attributes']).map(([name, value]) => [
      name.toLowerCase(),
      value,
    ]);
    // A <Failure> or a <ns:failure> that was passed over would leave its test green.
    return {
      tag: tag.slice(tag.indexOf(':') + 1).toLowerCase(),
      attributes: Object.fromEntries(named),
      children: toElements(content),
      text: text.trim(),
    };
  });
}
