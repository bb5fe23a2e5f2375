import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { listFolder, readJson, writeWhole } from '../system/files.ts';
import { mask } from '../system/mask.ts';
import type { Decision } from '../workflow/flow.ts';

/** How other processes reach a run's one writer. */
export type Message =
  | { kind: 'decision'; request: string; choice: Decision; why?: string }
  | { kind: 'pause' | 'unpause' }
  | { kind: 'abort'; why?: string }
  /** For the inbox request that the operator saw, and no later one. */
  | { kind: 'override'; request: string; why: string; outcome?: string };

export const mailFolder = (runFolder: string) => join(runFolder, 'mail');

/** Returns the message's path, which is removed once the message has been dealt with. */
export function post(runFolder: string, message: Message): string {
  // A second answer to a question replaces the first, if that is still unread.
  const name = 'request' in message ? message.request : `${Date.now()}-${randomUUID()}`;
  const path = join(mailFolder(runFolder), `${name}.json`);
  const masked = 'why' in message && message.why ? { ...message, why: mask(message.why) } : message;
  writeWhole(path, JSON.stringify(masked), { flush: true });
  return path;
}

export const readMail = (runFolder: string): { path: string; message: Message }[] =>
  listFolder(mailFolder(runFolder))
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(mailFolder(runFolder), name))
    .map((path) => ({ path, message: readJson<Message>(path) as Message }))
    // The writer may have dealt with one since the listing.
    .filter(({ message }) => message);

/** The unread answer to a question, if there is one. */
export const decisionOn = (runFolder: string, request: string) =>
  readMail(runFolder).flatMap(({ path, message }) =>
    message.kind === 'decision' && message.request === request ? { ...message, path } : [],
  )[0];
