import * as z from 'zod';
import {
  checkFields,
  citationSchema,
  isNothing,
  missingFrontMatter,
  optionalText,
  spelledChoice,
  withoutUndefined,
} from './fields.ts';
import { type Finding, findingSchema, normaliseFinding, proofSchema } from './finding.ts';
import { joinFrontMatter, type Origin, readFrontMatter } from './front-matter.ts';
import { MOST, requireWithin } from './limits.ts';
import { refuseStrays } from './review-strays.ts';

export type { Finding };

export interface Review {
  verdict: string;
  findings: Finding[];
  body: string;
  task?: string;
  commit?: string;
}

export function reviewSchema(verdicts: readonly [string, ...string[]], finding = findingSchema) {
  return z.object({
    verdict: z.enum(verdicts).describe('Your judgement of the change, which must agree with your findings'),
    findings: z
      .array(finding, 'a list whose entries each start with "- severity:", or [] for none')
      .describe('One entry for each defect. An empty list, [], is a fine answer'),
  });
}

/** Checks the form only. Whether the verdict agrees with the findings is for a gate to judge. */
export function parseReview(
  text: string,
  verdicts: readonly [string, ...string[]],
  origin: Origin = 'handed-in',
): Review {
  const frontMatter = readFrontMatter(text, origin);
  const { data, body, lineOf } = frontMatter;
  if (!data) throw missingFrontMatter('verdict', verdicts);
  const findings = isNothing(data.findings) ? [] : data.findings;
  if (origin === 'handed-in') {
    requireWithin(MOST.findings, [findings].flat().length, 'findings', 'Keep those that matter most.');
    refuseStrays(frontMatter, verdicts);
  }

  const fields = withoutUndefined({
    verdict: spelledChoice(data.verdict, verdicts),
    findings: Array.isArray(findings) ? findings.map(normaliseFinding) : findings,
    task: optionalText(data.task),
    commit: optionalText(data.commit),
  });
  const schema = reviewSchema(verdicts, findingSchema.extend(proofSchema.shape)).extend(citationSchema.shape);
  return { ...checkFields(schema, fields, lineOf), body };
}

export function renderReview({ verdict, task, commit, findings, body }: Review): string {
  const ordered = findings.map(({ id, severity, claim, file, line, fix, repro, proof, output }) => {
    return { id, severity, claim, file, line, fix, repro, proof, output };
  });
  return joinFrontMatter({ verdict, task, commit, findings: ordered }, body);
}

/** Gives each finding its id. `issued` counts the ids handed out so far, so that a closed one is never reused. */
export function numberFindings(review: Review, earlier: Finding[], issued: number): { review: Review; issued: number } {
  const unclaimed = new Map(earlier.flatMap(({ id, claim }) => (id ? [[id, claim] as const] : [])));
  const earlierIds = new Set(unclaimed.keys());
  const take = (matches: (id: string, claim: string) => boolean) => {
    const id = [...unclaimed].find((entry) => matches(...entry))?.[0];
    if (id) unclaimed.delete(id);
    return id;
  };
  let count = issued;
  const issue = (): string => (earlierIds.has(`F${++count}`) ? issue() : `F${count}`);

  // Ids are matched first, so that a finding which only shares a claim cannot take one that is cited.
  const cited = review.findings.map((finding) => take((id) => id.toLowerCase() === finding.id?.toLowerCase()));
  const findings = review.findings.map((finding, index) => ({
    ...finding,
    id: cited[index] ?? take((_, claim) => claim === finding.claim) ?? issue(),
  }));
  return { review: { ...review, findings }, issued: count };
}

const HASH = /\b(?!(?:acceded|defaced|effaced)\b)[0-9a-f]{7,64}\b/gi;
const COMMIT_PHRASE = new RegExp(
  `\\bcommits?(?: (?:hash|id|sha))?[\\s:*\`'"(]+${HASH.source}(?:(?:[\\s,.\`]|and )+${HASH.source})*`,
  'gi',
);

export function citedCommits({ commit, findings, body }: Review): string[] {
  const phrases = [...findings.map(({ claim }) => claim), body].flatMap((text) => text.match(COMMIT_PHRASE) ?? []);
  return [...new Set([...(commit ? [commit] : []), ...phrases.flatMap((phrase) => phrase.match(HASH) ?? [])])];
}
