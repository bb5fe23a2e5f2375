import { readFile } from 'node:fs/promises';
import { endpointFrom } from '../harness/agents/model-server/endpoint.ts';
import { serveOnStdio, withModel } from '../harness/agents/tool-loop/host.ts';
import { openSnapshot } from '../harness/agents/tool-loop/snapshot.ts';
import { renderReview } from '../harness/artifacts/review.ts';
import { installed } from '../harness/system/installation.ts';
import { challengeInput, challengeOutput } from './challenge.ts';
import { reviewChange } from './review.ts';

const DEFAULT_PROTOCOL = installed('personas/skeptic/protocol.md');

const description = {
  description: 'Have an independent model look, through four lenses, for the case in which a change is wrong.',
  inputSchema: challengeInput,
  outputSchema: challengeOutput,
  annotations: { readOnlyHint: true },
};

serveOnStdio('dark-factory-skeptic', (server) =>
  // The SDK turns whatever a tool throws into a result with `isError: true`.
  server.registerTool('challenge_agent', description, async (input, extra) => {
    const root = await openSnapshot(input.snapshot);
    const protocol = input.protocol ?? (await readFile(DEFAULT_PROTOCOL, 'utf8'));
    // The model comes from the environment, so that a caller of the tool cannot choose its own judge.
    return withModel(endpointFrom(process.env), extra, async (model) => {
      const review = renderReview(await reviewChange(model, input, root, protocol));
      return { content: [{ type: 'text', text: review }], structuredContent: { review, usage: model.totals } };
    });
  }),
);
