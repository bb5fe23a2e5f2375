import { execa } from 'execa';
import * as z from 'zod';
import { inboxOf } from '../agents/inbox.ts';
import { findLine } from '../engine/line/folders.ts';
import { makeFolder, makeIgnoredFolder } from '../system/files.ts';
import { installed } from '../system/installation.ts';
import { inLine, operation } from './operation.ts';

const agent = z.enum(['claude-code', 'codex', 'gemini-cli'], 'choose claude-code, codex or gemini-cli.');

/** Hands the terminal to a separate agent session that answers the Auditor's requests. */
export default operation({ ...inLine, agent, args: z.array(z.string()).default([]) }, async (input, { cwd }) => {
  const line = findLine(cwd, input.line);
  for (const folder of Object.values(inboxOf(line.folder, 'auditor'))) makeIgnoredFolder(folder);
  const { exitCode = 1 } = await execa('bash', [installed('auditors', input.agent, 'start.sh'), ...input.args], {
    cwd: line.folder,
    env: { DF_WORKSPACES: makeFolder(line.workspaces) },
    stdio: 'inherit',
    reject: false,
  });
  return { exitCode };
});
