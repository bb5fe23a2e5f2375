import { parseBriefing } from '../../artifacts/briefing.ts';
import type { Finding } from '../../artifacts/finding.ts';
import { formatOf } from '../../artifacts/formats.ts';
import { citedCommits, parseReview } from '../../artifacts/review.ts';
import { parseTasks } from '../../artifacts/tasks.ts';
import { spelled } from '../../workflow/spelling.ts';

export type Fact = string | number | boolean | undefined;
export type Facts = Record<string, Fact>;

/** A line for each row, with cells parted by the unit separator, as gate-lib's `rows` reads them. */
export const table = (rows: Fact[][]): string =>
  rows.map((cells) => `${cells.map((cell) => String(cell ?? '').replace(/\p{Cc}/gu, ' ')).join('\x1f')}\n`).join('');

export const list = (items: Fact[]): string => table(items.map((item) => [item]));

export const proofRows = (findings: Finding[]): string =>
  table(findings.map(({ id, severity, proof = 'unproven', claim, repro }) => [id, severity, proof, claim, repro]));

/** A cited path may have Windows' separators, or accents encoded in another way than the repository's. */
function otherSpellings({ id, file = '' }: Finding): Fact[][] {
  const path = file.replaceAll('\\', '/').replace(/^\.\//, '');
  return [...new Set([path, path.normalize('NFC'), path.normalize('NFD')])]
    .filter((one) => one !== file)
    .map((one) => [id, one]);
}

/** The fields of an artifact that has already been found well-formed. */
export function artifactFacts(name: string, text: string, taskId = ''): Facts {
  const format = formatOf(name);
  const cited = (task?: string) => task && spelled(task, [taskId]);
  switch (format.kind) {
    case 'tasks': {
      const rows = parseTasks(text, 'stored').map((task) => [
        task.id,
        task.line,
        task.done,
        task.accept.length,
        task.needs.join(' '),
        task.title,
      ]);
      return { tasks: table(rows) };
    }
    case 'briefing': {
      const { dispute, ...briefing } = parseBriefing(text, 'stored');
      return { ...briefing, task: cited(briefing.task), dispute: dispute && list(dispute) };
    }
    case 'review': {
      const review = parseReview(text, format.verdicts, 'stored');
      const rows = review.findings.map(({ id, severity, file, line, claim }) => [id, severity, file, line, claim]);
      const { verdict, body, task } = review;
      return {
        verdict,
        body,
        task: cited(task),
        findings: table(rows),
        spellings: table(review.findings.flatMap(otherSpellings)),
        proofs: proofRows(review.findings),
        commits: list(citedCommits(review)),
      };
    }
    case 'text':
      return { body: text };
  }
}
