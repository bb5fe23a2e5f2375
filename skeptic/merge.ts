import type { LensName } from '../harness/agents/model-server/settings.ts';
import { findingSchema } from '../harness/artifacts/finding.ts';
import type { Finding, Review } from '../harness/artifacts/review.ts';

const ALIKE = 0.6;

export interface LensReview extends Review {
  lens: LensName;
  /** Which part of a split diff it saw. */
  part?: number;
}

const rank = ({ severity }: Finding) => findingSchema.shape.severity.options.indexOf(severity);
const blocks = ({ severity }: Finding) => severity === 'blocker' || severity === 'high';
const wordsOf = ({ claim }: Finding) => new Set(claim.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** One review from many. No lens is outvoted: any one's finding stands. */
export function mergeReviews(reviews: LensReview[], earlier = ''): Review {
  const earlierIds = new Set([...earlier.matchAll(/\bid: *["']?([\w-]+)/g)].map(([, id]) => id?.toLowerCase()));
  const findings: Finding[] = [];
  for (const { id, ...rest } of reviews.flatMap((review) => review.findings).sort((a, b) => rank(a) - rank(b))) {
    // Lenses that make ids up would all choose the same ones.
    const finding = id && earlierIds.has(id.toLowerCase()) ? { id, ...rest } : rest;
    const twin = findings.findIndex((other) => isSameDefect(other, finding));
    if (twin === -1) findings.push(finding);
    else findings[twin] = { ...finding, ...findings[twin] };
  }
  const hasIssues = findings.some(blocks) || reviews.some(({ verdict }) => verdict === 'ISSUES');
  return { verdict: hasIssues ? 'ISSUES' : 'SATISFIED', findings, body: reviews.map(account).join('\n\n') };
}

function isSameDefect(a: Finding, b: Finding): boolean {
  if (a.id && b.id) return a.id.toLowerCase() === b.id.toLowerCase();
  // Of two repros, either may be the one that proves it.
  if (a.file !== b.file || (a.repro && b.repro && a.repro !== b.repro)) return false;
  if (a.line && b.line && a.line !== b.line) return false;
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return a.claim === b.claim || shared / (ours.size + theirs.size - shared) >= (a.line && b.line ? ALIKE : 1);
}

/** Quoted, so that nothing in a lens's reasoning reads as the whole review's verdict. */
const account = ({ lens, part, findings, body }: LensReview) =>
  `## ${lens}${part ? `, part ${part}` : ''} (${findings.length} found)\n\n${body.replace(/^/gm, '> ')}`;
