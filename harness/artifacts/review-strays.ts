import { isRecord, spelledChoice } from './fields.ts';
import { FINDING_KEYS, proofSchema } from './finding.ts';
import type { FrontMatter } from './front-matter.ts';
import { MalformedError } from './malformed.ts';
import { nearMiss } from './near-miss.ts';

const REVIEW_KEYS = ['verdict', 'findings', 'commit'];
const KNOWN_KEYS = [...FINDING_KEYS, ...Object.keys(proofSchema.shape)];

/** Refuses a verdict or a finding written where the parser would not look, so that none is lost in silence. */
export function refuseStrays(frontMatter: FrontMatter, verdicts: readonly string[]): void {
  refuseStrayKeys(frontMatter);
  refuseUnknownFindingKeys(frontMatter);
  refuseStraysInBody(frontMatter, verdicts);
}

function refuseStrayKeys({ data = {}, lineOf }: FrontMatter): void {
  for (const [key, value] of Object.entries(data)) {
    if (REVIEW_KEYS.includes(key)) continue;
    const meant = nearMiss(key, REVIEW_KEYS);
    if (meant) throw new MalformedError(`"${key}" is not a key of a review. Write "${meant}".`, lineOf([key]));
    if (holdsFinding({ [key]: value }) || (key === 'issues' && Array.isArray(value) && value.length > 0)) {
      throw new MalformedError(
        `"${key}" holds a finding outside "findings". List each one under "findings:", starting with "- severity:".`,
        lineOf([key]),
      );
    }
  }
}

function holdsFinding(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsFinding);
  return isRecord(value) && ('severity' in value || 'claim' in value || Object.values(value).some(holdsFinding));
}

function refuseUnknownFindingKeys({ data, lineOf }: FrontMatter): void {
  if (!Array.isArray(data?.findings)) return;
  for (const [index, finding] of data.findings.entries()) {
    const key = isRecord(finding) ? Object.keys(finding).find((name) => !KNOWN_KEYS.includes(name)) : undefined;
    if (key === undefined) continue;
    const meant = nearMiss(key, FINDING_KEYS);
    const advice = meant ? `Write "${meant}".` : `Use only ${FINDING_KEYS.join(', ')}; put the rest in the reasoning.`;
    throw new MalformedError(`"${key}" is not a key of a finding. ${advice}`, lineOf(['findings', index, key]));
  }
}

function refuseStraysInBody({ data, bodyLines }: FrontMatter, verdicts: readonly string[]): void {
  const verdict = spelledChoice(data?.verdict, verdicts);
  const hasFindings = Array.isArray(data?.findings) && data.findings.length > 0;
  let fenced = false;
  for (const [index, line] of bodyLines.entries()) {
    if (/^\s*(?:`{3,}|~{3,})[^`]*$/.test(line)) fenced = !fenced;
    if (fenced) continue;
    const stated = spelledChoice(line.replaceAll('*', '').match(/^verdict:([\w -]+)\.?\s*$/i)?.[1], verdicts);
    if (stated !== verdict && verdicts.some((known) => known === stated)) {
      throw new MalformedError(
        `a second verdict, ${stated}, differs from the front matter's. Give one verdict, in the front matter.`,
        index + 1,
      );
    }
    if (!hasFindings && /^\s*- severity:/i.test(line)) {
      throw new MalformedError(
        'a finding stands below the front matter, where it would not count. Move it under "findings:", above the closing "---".',
        index + 1,
      );
    }
  }
}
