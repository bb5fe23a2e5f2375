import { parseBriefing } from '../../artifacts/briefing.ts';
import type { Finding } from '../../artifacts/finding.ts';
import { formatOf } from '../../artifacts/formats.ts';
import { citedCommits, parseReview } from '../../artifacts/review.ts';
import { parseTasks } from '../../artifacts/tasks.ts';

export type Fact = string | number | boolean | undefined;
export type Facts = Record<string, Fact>;

/** A line for each row, with cells parted by the unit separator, as gate-lib's `rows` reads them. */
export const table = (rows: Fact[][]): string =>
  rows.map((cells) => `${cells.map((cell) => String(cell ?? '').replace(/\p{Cc}/gu, ' ')).join('\x1f')}\n`).join('');

export const list = (items: Fact[]): string => table(items.map((item) => [item]));

export const proofRows = (findings: Finding[]): string =>
  table(findings.map(({ id, severity, proof = 'unproven', claim, repro }) => [id, severity, proof, claim, repro]));

/** The fields of an artifact that has already been found well-formed. */
export function artifactFacts(name: string, text: string): Facts {
  const format = formatOf(name);
  switch (format.kind) {
    case 'tasks': {
      const rows = parseTasks(text).map((task) => [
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
      const { dispute, ...briefing } = parseBriefing(text);
      return { ...briefing, dispute: dispute && list(dispute) };
    }
    case 'review': {
      const review = parseReview(text, format.verdicts);
      const rows = review.findings.map(({ id, severity, file, line, claim }) => [id, severity, file, line, claim]);
      const { verdict, body, task } = review;
      return {
        verdict,
        body,
        task,
        findings: table(rows),
        proofs: proofRows(review.findings),
        commits: list(citedCommits(review)),
      };
    }
    case 'text':
      return { body: text };
  }
}
