// The process that plays any persona but the Skeptic, for one call.
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { formatOf } from '../../artifacts/formats.ts';
import { renderReview } from '../../artifacts/review.ts';
import { endOrphans, ownGroups } from '../../system/process-group.ts';
import { endpointFrom } from '../model-server/endpoint.ts';
import type { Model } from '../model-server/model.ts';
import { withRealCitations } from './citations.ts';
import { editTools } from './edit-tools.ts';
import { briefingEnding, tasksEnding, textEnding } from './endings.ts';
import { serveOnStdio, withModel } from './host.ts';
import { runLoop } from './loop.ts';
import { readTools } from './read-tools.ts';
import { reviewEnding } from './review-answer.ts';
import { shellTool } from './shell-tool.ts';
import { openSnapshot } from './snapshot.ts';
import type { Ending } from './tool.ts';

const DEFAULT_STEPS = 100;
const DEFAULT_SHELL_TIMEOUT_MS = 10 * 60_000;
const SYSTEM =
  "You work alone in a repository, through tools. Give paths from the repository's root. Nobody can answer a question.";

const assignment = z.object({
  prompt: z.string(),
  workspace: z.string(),
  writes: z.string().optional(),
  edits: z.boolean(),
  variables: z.record(z.string(), z.string()),
  shellTimeout: z.number().optional(),
});
export type Assignment = z.infer<typeof assignment>;

async function play(model: Model, given: Assignment): Promise<string> {
  const root = await openSnapshot(given.workspace);
  // Its home is the call's private one.
  const scratch = join(homedir(), '.tool-loop');
  const groups = ownGroups(scratch);
  process.once('exit', () => endOrphans(groups));
  const { signal } = model.observer;
  const place = { cwd: root, env: process.env, log: join(scratch, 'shell.log'), signal, groups };
  const tools = [
    ...readTools(root),
    ...(given.edits ? editTools(root) : []),
    shellTool(place, given.shellTimeout ?? DEFAULT_SHELL_TIMEOUT_MS),
  ];
  // The prompt's last section tells an agent to write a file. This one calls a tool instead.
  const brief = given.prompt.replace(/^(.*)\n# Your answer\n.*$/s, '$1');
  const run = <T>(ending: Ending<T>) => {
    const prompt = `${brief}\n# Your answer\n\nDo the work with your tools. Then call ${ending.name}, once.`;
    return runLoop(model, {
      system: SYSTEM,
      prompt,
      tools,
      ending,
      repeats: 4,
      steps: model.endpoint.steps ?? DEFAULT_STEPS,
    });
  };

  const format = formatOf(given.writes ?? '');
  if (format.kind === 'review')
    return renderReview(
      await withRealCitations(await run(reviewEnding(format.verdicts, model.window.replyTokens)), root),
    );
  return run({ briefing: briefingEnding, tasks: tasksEnding, text: textEnding }[format.kind]);
}

serveOnStdio('dark-factory-tool-loop', (server) =>
  server.registerTool('play', { inputSchema: assignment }, (given, extra) =>
    withModel(endpointFrom(given.variables), extra, async (model) => ({
      content: [{ type: 'text', text: await play(model, given) }],
    })),
  ),
);
