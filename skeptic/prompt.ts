import { sizeOf } from '../harness/agents/model-server/context-window.ts';
import type { LensName } from '../harness/agents/model-server/settings.ts';
import { numbered } from '../harness/agents/tool-loop/read-tools.ts';
import { confine, readLines } from '../harness/agents/tool-loop/snapshot.ts';
import { clip } from '../harness/agents/tool-loop/tool.ts';
import { fenced } from '../harness/system/text.ts';
import type { ChallengeInput } from './challenge.ts';
import personas from './personas.json' with { type: 'json' };
import { changedFiles } from './split-diff.ts';

const MAX_FILES_BYTES = 24_000;

// Named as the protocol names them.
const section = (name: string, text?: string) => (text ? `## ${name}\n\n${fenced(text)}\n\n` : '');

/** What every lens is told before any part of the diff. The task is never shortened; the rest yields to the diff. */
export function background(input: ChallengeInput, room: number): string {
  const { task, diff, evidence = '', earlier = '', refusal = '', instructions = '' } = input;
  const inputs = (share: number) =>
    section('task', task) +
    section('evidence', clip(evidence, share / 8)) +
    section('challenge', clip(earlier, share / 4)) +
    section('refusal', clip(refusal, share / 10));
  const whole = inputs(Infinity);
  const needed = sizeOf(whole) + sizeOf(diff) <= room ? whole : inputs(room);
  const spare = Math.max(room - sizeOf(needed) - sizeOf(diff), room / 8);
  const rules = section("the project's instructions", instructions);
  return `# Inputs\n\n${sizeOf(rules) <= spare ? rules : ''}${needed}`;
}

/** Tells a lens that sees one part that the others exist. */
export const partNotice = (diff: string, room: number): string =>
  'The change is too large to show at once, and `diff` is only one part of it. The other parts are reviewed apart, so ' +
  'report nothing as missing unless you have searched the snapshot, which holds the whole change. ' +
  `It touches: ${clip(changedFiles(diff).join(', '), room / 16)}\n\n`;

/** The diff, then as many of its files as fit: here the cache pays for a file once, and not once for each lens. */
export async function showChange(diff: string, root: string, room: number) {
  let text = section('diff', diff);
  const files: string[] = [];
  const limit = Math.min(room, sizeOf(text) + MAX_FILES_BYTES);
  for (const path of changedFiles(diff)) {
    // The diff holds all of a new file.
    if (diff.includes(`--- /dev/null\n+++ b/${path}\n`)) continue;
    const lines = await confine(root, path).then(readLines, () => undefined);
    const file = section(`${path}, after the change`, numbered(lines ?? []).join('\n'));
    if (!file || sizeOf(text) + sizeOf(file) > limit) continue;
    text += file;
    files.push(path);
  }
  return { text, files };
}

const ANSWER =
  '# Your answer\n\nRead more of the snapshot if you need to. You cannot run commands. Then call submit_review, once.\n\n';

/** The end of the prompt, and all that differs between lenses. */
export function lensPrompt(name: LensName): string {
  const { concern, questions } = personas[name];
  return `${ANSWER}# Your lens: ${name}\n\nLook only at ${concern}. ${questions.join(' ')}`;
}
