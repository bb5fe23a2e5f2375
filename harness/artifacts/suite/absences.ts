import type { TestCase } from '../test-case.ts';

export interface Absences {
  /** Expected, and not reported at all. */
  missing: TestCase[];
  /** Expected to run, and skipped. */
  skipped: TestCase[];
  /** Reported, and not expected. */
  added: TestCase[];
}

// A name may hold a version, a port, a time or a temporary folder.
const shapeOf = ({ id }: TestCase) => id.replace(/\/tmp\/\S+|\b(?=[a-f-]*\d)[\da-f-]{8,}\b|\d+/g, '#');

/** How one run's tests differ from those that an earlier run had. */
export function absences(expected: TestCase[], reported: TestCase[]): Absences {
  const byId = new Map(reported.map((one) => [one.id, one]));
  const expectedIds = new Set(expected.map(({ id }) => id));
  const unexpected = new Map<string, TestCase[]>();
  for (const one of reported.filter(({ id }) => !expectedIds.has(id))) {
    const alike = unexpected.get(shapeOf(one)) ?? [];
    alike.push(one);
    unexpected.set(shapeOf(one), alike);
  }
  const found: Absences = { missing: [], skipped: [], added: [] };
  for (const one of expected) {
    // A test that was failing has no stand-in: a passing sibling would take its place.
    const now = byId.get(one.id) ?? (one.status === 'failed' ? undefined : unexpected.get(shapeOf(one))?.shift());
    if (one.status === 'skipped') continue;
    if (!now) found.missing.push(one);
    else if (now.status === 'skipped') found.skipped.push(one);
  }
  return { ...found, added: [...unexpected.values()].flat() };
}
