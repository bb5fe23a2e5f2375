import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { allowedEnvironment } from '../system/environment.ts';
import { runProcess } from '../system/process.ts';
import type { ClaudeCodeAgent } from './agent.ts';
import type { AgentCall, AgentResult } from './call.ts';
import { adviceFor, isRefusedLogin, lastResult, lastRetry } from './claude-code-output.ts';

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
const ALWAYS = ['-p', '--output-format', 'stream-json', '--verbose', ...FRESH_CONTEXT, ...TOOLS];

export const CLAUDE_CODE_FLAGS = [...ALWAYS, '--add-dir'].filter((word) => word.startsWith('--'));

const SUBSCRIPTION_LOGIN = ['CLAUDE_CODE_OAUTH_TOKEN', 'CLAUDE_CONFIG_DIR'];
const BILLED_LOGIN = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX'];
// A gateway's key must go to that gateway, never to the default host.
const WITH_A_KEY = ['ANTHROPIC_BASE_URL', 'ANTHROPIC_CUSTOM_HEADERS'];
const RETRY_POLL_MS = 1000;

/** The variable in `env` that makes Claude Code bill a key rather than a subscription. */
export const billingVariable = (env: Record<string, string>) => BILLED_LOGIN.find((name) => env[name]);

export async function callClaudeCode(agent: ClaudeCodeAgent, call: AgentCall): Promise<AgentResult> {
  const billed = billingVariable(call.env) !== undefined;
  if (billed && call.usdLeft <= 0) return { account: '', trouble: { kind: 'budget' } };
  const settings = {
    '--model': agent.model,
    '--effort': agent.effort,
    '--max-budget-usd': billed && call.usdLeft.toFixed(4),
  };
  const args = [
    ...ALWAYS,
    ...Object.entries(settings).flatMap(([flag, value]) => (value ? [flag, value] : [])),
    '--add-dir',
    dirname(call.out),
    call.inputs,
  ];
  const login = allowedEnvironment([...SUBSCRIPTION_LOGIN, ...(billed ? WITH_A_KEY : [])]);
  const { how, output } = await runWatchingRetries(call, args, { DISABLE_AUTOUPDATER: '1', ...login, ...call.env });

  const result = lastResult(call.log);
  const words = result ? (result.result ?? result.subtype ?? '') : output;
  const account = `Claude Code ${how}${words && `: ${words.slice(-1500)}`}`;
  const usage = result && {
    inputTokens: result.usage?.input_tokens,
    outputTokens: result.usage?.output_tokens,
    usd: result.total_cost_usd,
    billed,
  };
  if (usage) call.meter(usage);
  const denied = result?.permission_denials?.map(({ tool_name }) => tool_name) ?? [];
  if (denied.length > 0) call.notice(`Claude Code's own permissions denied it ${denied.join(', ')}. See ${call.log}`);
  if (existsSync(call.out) || result?.is_error === false) return { account };
  if (result?.subtype === 'error_max_budget_usd') return { account, trouble: { kind: 'budget' } };
  const status = result?.api_error_status ?? lastRetry(call.log)?.error_status;
  return { account, trouble: { kind: 'setup', message: `${account}\n${adviceFor(status, billed)}` } };
}

/** The CLI retries a failing API for three silent minutes, even when its login was refused. */
async function runWatchingRetries(call: AgentCall, args: string[], env: Record<string, string>) {
  const hopeless = new AbortController();
  const timer = setInterval(() => {
    const retry = lastRetry(call.log);
    if (!retry) return;
    // The first refusal may only mean that a token is due to be refreshed.
    if (isRefusedLogin(retry.error_status) && retry.attempt > 2) hopeless.abort();
    else
      call.notice(
        `Claude Code is retrying after ${retry.error_status ? `HTTP ${retry.error_status}` : 'a failed connection'}.`,
      );
  }, RETRY_POLL_MS);
  try {
    const signal = AbortSignal.any([call.signal, hopeless.signal]);
    return await runProcess({
      ...call,
      command: ['claude', ...args],
      env,
      signal,
      cwd: call.workspace,
      input: call.prompt,
    });
  } catch (error) {
    if (error !== hopeless.signal.reason) throw error;
    return { how: 'was stopped, as the API keeps refusing its login.', output: '' };
  } finally {
    clearInterval(timer);
  }
}
