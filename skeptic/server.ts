import { readFile } from 'node:fs/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { renderReview } from '../harness/artifacts/review.ts';
import { installed } from '../harness/system/installation.ts';
import manifest from '../package.json' with { type: 'json' };
import { challengeInput, challengeOutput } from './challenge.ts';
import { endpointFrom } from './endpoint.ts';
import { describeFailure } from './failure.ts';
import { runReview } from './loop.ts';
import { connectModel } from './model.ts';
import { buildPrompt } from './prompt.ts';
import { openSnapshot } from './snapshot.ts';
import { snapshotTools } from './tools.ts';

// The AI SDK announces its warnings on stdout, which belongs to the protocol.
globalThis.AI_SDK_LOG_WARNINGS = false;

const DEFAULT_PROTOCOL = installed('personas/skeptic/protocol.md');

const endpoint = endpointFrom(process.env);
const server = new McpServer({ name: 'dark-factory-skeptic', version: manifest.version });

// The SDK turns whatever a tool throws into a result with `isError: true`.
server.registerTool(
  'challenge_agent',
  {
    description: 'Have an independent model look for the case in which a change is wrong. Returns its review.',
    inputSchema: challengeInput,
    outputSchema: challengeOutput,
    annotations: { readOnlyHint: true },
  },
  async (input, { signal }) => {
    const tools = snapshotTools(await openSnapshot(input.snapshot));
    const system = input.protocol ?? (await readFile(DEFAULT_PROTOCOL, 'utf8'));
    try {
      const model = await connectModel(endpoint, signal);
      const { review, usage } = await runReview({ model, system, prompt: buildPrompt(input), tools, signal });
      const text = renderReview(review);
      return { content: [{ type: 'text', text }], structuredContent: { review: text, usage } };
    } catch (error) {
      throw new Error(describeFailure(error, endpoint));
    }
  },
);

// A request to a slow model would otherwise keep an orphaned server alive.
process.stdin.once('close', () => process.exit());
void server.connect(new StdioServerTransport());
