import { join } from 'node:path';
import { templateFor } from '../artifacts/template.ts';
import { mask } from '../system/mask.ts';
import { MASK } from '../system/secrets/secret.ts';
import { fenced } from '../system/text.ts';
import { protocolFile } from '../workflow/flow.ts';
import type { Assignment } from './calls/assignment.ts';
import { type Documents, fileNameOf } from './inputs.ts';
import type { Turn } from './perform.ts';

const LONGEST_INLINE = 200_000;
const INSTRUCTIONS_RULE =
  'Its maintainers wrote these, and a folder may have more in a file of the same name. Where they differ from the protocol above, the protocol holds.';
const CUT_SHORT_NOTE =
  'An earlier call was cut short, and what it had changed is still there: see `git status` and carry on from it.';
const MASK_NOTE = `Where a secret stood, these inputs show ${MASK}. The code itself is unchanged.`;

export interface Places {
  workspace: string;
  inputs: string;
  /** The file to write, or for a request, the folder to drop the answer in. */
  answer: string;
  request?: string;
}

export const protocolOf = ({ run, step }: Turn): string =>
  run.bundle.files[protocolFile(step.persona as string)] as string;

/** All that a persona is told: its protocol, the project's instructions, its inputs, and where and how to answer. */
export function renderPrompt(turn: Turn, { documents, instructions }: Assignment, places: Places): string {
  const sections = [
    places.request && `---\nrequest: ${places.request}\n---`,
    mask(protocolOf(turn)).trim(),
    instructions && `# The project's instructions\n\n${INSTRUCTIONS_RULE}\n\n${mask(instructions)}`,
    '# Inputs',
    `The code is in ${places.workspace}. ${editingRule(turn)} Each input below is also a file in ${places.inputs}.`,
    renderDocuments(turn, documents, places.inputs),
    '# Your answer',
    answerRule(turn, places),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

export function renderDocuments({ frame, step }: Turn, documents: Documents, folder?: string): string {
  const { scope } = frame;
  const sections = Object.entries(documents).map(([name, text]) => {
    const about = step.feedback.includes(name) ? scope.artifacts.get(name)?.tree : undefined;
    const age = about && about !== scope.candidate.tree ? ' (written about an earlier version of the code)' : '';
    const why = name === 'refusal' ? ' (why your last attempt was refused: deal with this first)' : '';
    const body =
      folder && text.length > LONGEST_INLINE
        ? `It is too long to show here (${text.length} characters). Read all of ${join(folder, fileNameOf(name))}.`
        : fenced(mask(text), name === 'diff' ? 'diff' : 'markdown');
    return `## ${fileNameOf(name)}${age}${why}\n\n${body}`;
  });
  if (sections.some((section) => section.includes(MASK))) sections.unshift(MASK_NOTE);
  return sections.join('\n\n');
}

function editingRule({ frame: { attempt }, step: { edits } }: Turn): string {
  if (edits.length === 0) return 'Changes that you make there are discarded.';
  const rule =
    edits.join() === '**' ? 'Make your changes there.' : `Make your changes there, only to: ${edits.join(', ')}.`;
  return attempt?.call && !attempt.question ? `${rule} ${CUT_SHORT_NOTE}` : rule;
}

function answerRule({ step }: Turn, { answer, request }: Places): string {
  const template = step.writes ? templateFor(step.writes, request) : request && `---\nrequest: ${request}\n---`;
  if (!template) return 'Your changes are your answer. Stop when they are complete.';
  const where = request
    ? `Save it as a new .md file in ${answer}, keeping the \`request:\` line.`
    : `Write it to the file ${answer}. Only that file is read: an answer given any other way is lost.`;
  return `${where} Use this form:\n\n${fenced(template, 'markdown')}`;
}
