import { proseLines, refuseContradiction } from './contradiction.ts';
import { isRecord, spelledChoice } from './fields.ts';
import { FINDING_KEYS, proofSchema } from './finding.ts';
import type { FrontMatter } from './front-matter.ts';
import { MalformedError } from './malformed.ts';
import { nearMiss } from './near-miss.ts';

const REVIEW_KEYS = ['verdict', 'findings', 'commit'];
/** Any reviewer may slip into these words, whatever its own verdicts are. */
const PLAIN_REFUSALS = ['REJECTED', 'CHANGES_REQUESTED'];
const KNOWN_KEYS = [...FINDING_KEYS, ...Object.keys(proofSchema.shape)];

/** Refuses a verdict or a finding written where the parser would not look, so that none is lost in silence. */
export function refuseStrays(frontMatter: FrontMatter, verdicts: readonly string[]): void {
  refuseStrayKeys(frontMatter);
  refuseUnknownFindingKeys(frontMatter);
  const isFavourable = spelledChoice(frontMatter.data?.verdict, verdicts) === verdicts[0];
  refuseContradiction(frontMatter, 'verdict', isFavourable ? [...verdicts, ...PLAIN_REFUSALS] : verdicts);
  refuseFindingsInBody(frontMatter);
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

/** The body may go over a finding again, so only a severity that no finding has is sure to be another's. */
function refuseFindingsInBody(frontMatter: FrontMatter): void {
  const findings = [frontMatter.data?.findings].flat().filter(isRecord);
  const severities = findings.map(({ severity }) => String(severity).trim().toLowerCase());
  for (const [line, text] of proseLines(frontMatter)) {
    const stated = text
      .replaceAll('*', '')
      .match(/^\s*- severity:\s*(\w*)/i)?.[1]
      ?.toLowerCase();
    if (stated === undefined || severities.includes(stated)) continue;
    throw new MalformedError(
      'a finding stands below the front matter, where it would not count. Move it under "findings:", above the closing "---".',
      line,
    );
  }
}
