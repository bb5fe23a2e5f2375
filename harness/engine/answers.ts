import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { requestIdOf, splitFrontMatter } from '../artifacts/front-matter.ts';
import { type Drop, DropFolder } from '../system/drop-folder.ts';
import { listFolder } from '../system/files.ts';
import { maskLog } from '../system/mask.ts';
import type { Question } from '../workflow/events.ts';
import { misplacedIn } from './misplaced-answers.ts';
import type { Run } from './run.ts';

export type Request = Extract<Question, { kind: 'inbox' }>;

/** A review or a briefing decides in its front matter. A task list can always have one task more. */
function looksWhole(text: string): boolean {
  try {
    const { data = {}, body } = splitFrontMatter(text);
    return Boolean(data.request && (data.verdict ?? data.status) && body) && text.endsWith('\n');
  } catch {
    return false;
  }
}

const folders = new Map<string, DropFolder>();

/** Every run in this process shares what is known of a folder, so that no answer is waited for twice. */
export function answerFolder(path: string): DropFolder {
  if (!folders.has(path)) folders.set(path, new DropFolder(path, { extensions: ['.md'], looksWhole }));
  return folders.get(path) as DropFolder;
}

export interface Sorting {
  /** The folder of open requests. An answer to one of them is for its own task or run to take. */
  requests: string;
  /** Whether the caller has a use for this answer, even if its request is not in that folder. */
  wants(request: string): boolean;
  notice(text: string): void;
}

/** The whole answers in `answerIn` that are wanted, by request. One that answers no open request is refused. */
export function sortAnswers(answerIn: string, { requests, wants, notice }: Sorting): Map<string, Drop[]> {
  const folder = answerFolder(answerIn);
  const sorted = new Map<string, Drop[]>();
  let open: Set<string> | undefined;
  for (const path of folder.list()) {
    const drop = folder.read(path, notice);
    if (!drop || !('text' in drop)) continue;
    const id = requestIdOf(drop.text);
    if (id && wants(id)) {
      sorted.set(id, [...(sorted.get(id) ?? []), drop]);
      continue;
    }
    open ??= new Set(listFolder(requests));
    if (!open.has(`${id}.md`)) folder.refuse(path, wrongRequest(id, requests), notice);
  }
  for (const text of misplacedIn(requests, answerIn)) notice(text);
  return sorted;
}

function wrongRequest(id: string | undefined, requests: string): string {
  const found = id ? `It answers "${id}", which is not an open request.` : 'Its front matter has no "request:" line.';
  return `${found} Answer a request that is now in ${requests}, and copy its "request:" line.`;
}

export function answersTo({ request, path, answerIn }: Request, notice: Sorting['notice']): Drop[] {
  return sortAnswers(answerIn, { requests: dirname(path), wants: (id) => id === request, notice }).get(request) ?? [];
}

export function fileAnswers({ request, answerIn }: Request, answers: Drop[]): void {
  for (const drop of answers) {
    const filed = answerFolder(answerIn).file(drop, request);
    if (filed) maskLog(filed);
  }
}

/** Files the answers that a crash left in place after they had been recorded. Their requests are still out. */
export function fileTakenAnswers({ ledger, observer }: Run): void {
  const asked = new Map<string, Question | undefined>();
  for (const entry of ledger.entries) {
    if (entry.type === 'step.called') asked.set(entry.frame, entry.question);
    const question = entry.type === 'step.worked' ? asked.get(entry.frame) : undefined;
    if (question?.kind !== 'inbox' || !existsSync(question.path)) continue;
    fileAnswers(question, answersTo(question, observer.notice));
  }
}
