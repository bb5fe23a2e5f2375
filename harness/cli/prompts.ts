import * as clack from '@clack/prompts';
import { execa } from 'execa';
import type { Choice } from '../operations/operation.ts';
import type { Waiting } from '../operations/waiting.ts';
import { ExpectedError } from '../system/errors.ts';
import { showDraft } from './show/standing.ts';
import { asText } from './style.ts';

const output = process.stderr;
const LABELS = { approve: 'Approve', audit: 'Send to the Auditor', reject: 'Reject, with a reason' };
const required = (text?: string) => (text?.trim() ? undefined : 'Type something, or press Ctrl-C.');

export async function decide(question: Waiting, details: string, signal: AbortSignal): Promise<Choice | undefined> {
  if (question.kind !== 'decision') return undefined;
  const { draft, task, lead } = question;
  const show = (text?: string) => text && output.write(`\n${asText(text)}\n`);
  const options = [
    ...question.choices.map((value) => ({ value, label: LABELS[value] })),
    draft ? { value: 'edit', label: 'Edit it' } : { value: 'read', label: 'Read the change and its reviews' },
    { value: 'later', label: 'Decide later' },
  ] as const;
  show(showDraft(question));
  if (!draft) show(lead);
  while (!signal.aborted) {
    const message = asText(`${task ? `${task}: ` : ''}${question.text}`);
    const choice = await clack.select<string>({ message, options: [...options], output, signal });
    if (clack.isCancel(choice) || choice === 'later') break;
    if (choice === 'approve' || choice === 'audit') return { choice };
    if (choice === 'read') show(details);
    if (choice === 'edit' && draft) {
      const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
      await execa('sh', ['-c', `${editor} "$1"`, 'sh', draft], { stdio: 'inherit', reject: false });
      show(showDraft(question));
    }
    if (choice === 'reject') {
      const why = await clack.text({ message: 'What must change?', validate: required, output, signal });
      if (!clack.isCancel(why)) return { choice, why };
    }
  }
  return undefined;
}

function answered<T>(answer: T | symbol): T {
  if (typeof answer === 'symbol') throw new ExpectedError('Cancelled.');
  return answer;
}

export const confirm = async (message: string) => answered<boolean>(await clack.confirm({ message, output }));

export const type = async (message: string) =>
  answered<string>(await clack.text({ message, validate: required, output }));
