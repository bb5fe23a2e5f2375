import { MOST } from './limits.ts';

export interface TestCase {
  id: string;
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  message?: string;
}

/** A case as its report gives it, before it has an id. */
export interface ReportedCase extends Omit<TestCase, 'id'> {
  suites: string[];
  className?: string;
}

export interface Reading {
  cases: ReportedCase[];
  problems: string[];
}

export const TOO_MANY_TESTS = `The report holds more than ${MOST.tests} tests. Split the suite between several verify commands.`;

/** Counts by a global pattern, so that a report past the limit is never parsed. */
export function hasTooManyTests(text: string, test: RegExp): boolean {
  let count = 0;
  for (const _ of text.matchAll(test)) if (++count > MOST.tests) return true;
  return false;
}

/** Ids are the class name or suite path, then the name. Namesakes get their suite path too, or else a number. */
export function identifyCases(cases: ReportedCase[]): TestCase[] {
  const shortId = ({ className, suites, name }: ReportedCase) => joinId([...(className ? [className] : suites), name]);
  const longId = ({ className, suites, name }: ReportedCase) =>
    joinId([...suites.filter((suite) => suite !== className), className ?? '', name]);
  const longIds = new Map<string, Set<string>>();
  for (const each of cases)
    longIds.set(shortId(each), (longIds.get(shortId(each)) ?? new Set<string>()).add(longId(each)));

  const uses = new Map<string, number>();
  return cases.map((each) => {
    const id = longIds.get(shortId(each))?.size === 1 ? shortId(each) : longId(each);
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    const { name, status, message } = each;
    return { id: use === 1 ? id : `${id} #${use}`, name, status, ...(message ? { message } : {}) };
  });
}

// `node --test` names a whole file by its absolute path, which differs from one checkout to the next.
const ABSOLUTE_SCRIPT = /^(?:\/|[A-Z]:\\).*[/\\]([^/\\]+\.[cm]?[jt]sx?)$/;

const joinId = (parts: string[]) =>
  parts
    .map((part) => part.replace(/\s+/g, ' ').trim().replace(ABSOLUTE_SCRIPT, '$1'))
    .filter(Boolean)
    .join(' > ');
