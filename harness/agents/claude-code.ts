import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { allowedEnvironment } from '../system/environment.ts';
import { readTail } from '../system/files.ts';
import { runProcess } from '../system/process.ts';
import type { AgentCall, AgentResult, ClaudeCodeAgent } from './agent.ts';

// No CLAUDE.md, skill, hook, memory or MCP server is loaded, so nothing passes between personas.
const FRESH_CONTEXT = ['--safe-mode', '--setting-sources', '', '--strict-mcp-config', '--no-session-persistence'];
const TOOLS = [
  '--permission-mode',
  'acceptEdits',
  '--tools',
  'Read,Write,Edit,Glob,Grep,Bash',
  '--allowedTools',
  'Bash',
];
const HEADLESS = ['-p', '--output-format', 'stream-json', '--verbose'];

export const CLAUDE_CODE_FLAGS = [...HEADLESS, ...FRESH_CONTEXT, ...TOOLS, '--add-dir'].filter((word) =>
  word.startsWith('--'),
);

const SUBSCRIPTION_LOGIN = ['CLAUDE_CODE_OAUTH_TOKEN', 'CLAUDE_CONFIG_DIR'];
const BILLED_LOGIN = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX'];

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string().optional(),
  is_error: z.boolean(),
  result: z.string().optional(),
  total_cost_usd: z.number().optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
});

export async function callClaudeCode(agent: ClaudeCodeAgent, call: AgentCall): Promise<AgentResult> {
  const env = { DISABLE_AUTOUPDATER: '1', ...allowedEnvironment(SUBSCRIPTION_LOGIN), ...call.env };
  const billed = BILLED_LOGIN.some((name) => call.env[name]);
  if (billed && call.usdLeft <= 0) return { account: '', outOfMoney: true };
  const settings = {
    '--model': agent.model,
    '--effort': agent.effort,
    '--max-budget-usd': billed && call.usdLeft.toFixed(4),
  };
  const command: [string, ...string[]] = [
    'claude',
    ...HEADLESS,
    ...FRESH_CONTEXT,
    ...TOOLS,
    ...Object.entries(settings).flatMap(([flag, value]) => (value ? [flag, value] : [])),
    ...['--add-dir', dirname(call.out), call.inputs],
  ];
  const { how, output } = await runProcess({ ...call, command, env, cwd: call.workspace, input: call.prompt });

  const result = lastResult(call.log);
  const words = result ? (result.result ?? result.subtype ?? '') : output;
  const account = `Claude Code ${how}: ${words.slice(-1500)}`;
  const usage = result && {
    inputTokens: result.usage?.input_tokens,
    outputTokens: result.usage?.output_tokens,
    usd: result.total_cost_usd,
    billed,
  };
  if (existsSync(call.out) || result?.is_error === false) return { account, usage };
  const login =
    "Check that `claude` is installed and logged in; an API key is passed only if the agent's `env` names it.";
  if (result?.subtype === 'error_max_budget_usd') return { account, usage, outOfMoney: true };
  return { account, usage, unavailable: `${account}\n${login}` };
}

function lastResult(log: string) {
  const line = readTail(log, 1_000_000)
    .split('\n')
    .findLast((text) => text.startsWith('{') && text.includes('"type":"result"'));
  try {
    return resultSchema.parse(JSON.parse(line ?? ''));
  } catch {
    return undefined;
  }
}
