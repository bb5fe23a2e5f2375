import { describe, expect, test, vi } from 'vitest';
import { makeUser, prints } from './support.ts';

const claudeResult = (fields) => ({ type: 'result', subtype: 'success', is_error: false, ...fields });
const claudeRetry = (error_status, retry_delay_ms = 500) => ({
  type: 'system',
  subtype: 'api_retry',
  error_status,
  retry_delay_ms,
});
const claudeTurn = (id) => [
  {
    type: 'assistant',
    message: { id, model: 'claude-x', usage: { input_tokens: 10, cache_read_input_tokens: 90, output_tokens: 1 } },
  },
  { type: 'stream_event', event: { type: 'message_delta', usage: { output_tokens: 20 } } },
];
const codexFails = (message) => prints({ type: 'error', message }, { type: 'turn.failed', error: { message } });
const opencodeStep = (id, cost) => ({
  type: 'step_finish',
  part: {
    id,
    reason: 'tool-calls',
    cost,
    tokens: { input: 10, output: 15, reasoning: 5, cache: { read: 90, write: 0 } },
  },
});
const journal = (path, ...entries) => `mkdir -p "$(dirname ~/${path})"; { ${prints(...entries)} } >~/${path}\n`;
const PROGRAMS = { 'claude-code': 'claude', codex: 'codex', 'gemini-cli': 'gemini', opencode: 'opencode' };
const HANG = 'sleep 300';

function callFake(use, script, { options, ...agent } = {}, user = makeUser()) {
  user.install(PROGRAMS[use], script);
  return user.call({ use, ...agent }, options);
}

const codexCount = (times) => ({
  payload: {
    info: {
      total_token_usage: { input_tokens: 100 * times, cached_input_tokens: 90 * times, output_tokens: 20 * times },
    },
  },
});
const geminiTurn = (id) => ({ id, tokens: { input: 100, cached: 90, output: 15, thoughts: 5 } });

test.each([
  ['claude-code', prints(...claudeTurn('a'), ...claudeTurn('a'), ...claudeTurn('b'))],
  ['codex', journal('.codex/sessions/2027/one.jsonl', codexCount(1), codexCount(2))],
  ['gemini-cli', journal('.gemini/tmp/w/chats/one.jsonl', geminiTurn('a'), geminiTurn('a'), geminiTurn('b'))],
  ['opencode', prints(opencodeStep('a', 0), opencodeStep('b', 0))],
])('%s has its tokens counted while it runs, each once and with no made-up cost', async (use, script) => {
  const stop = new AbortController();
  const meter = (totals) => totals.outputTokens === 40 && stop.abort(totals);
  const totals = await callFake(use, `${script}${HANG}`, { options: { meter, signal: stop.signal } }).catch(
    (reason) => reason,
  );
  expect(totals).toMatchObject({ inputTokens: 200, cachedTokens: 180, outputTokens: 40, billed: use === 'opencode' });
  expect(totals.usd).toBeUndefined();
});

const geminiRetry = (status) =>
  `echo 'Attempt 1 failed with status ${status}. Retrying with backoff... _ApiError: {}'\n`;

test.each([
  [
    'claude-code',
    prints(claudeResult({ is_error: true, result: 'Not logged in · Please run /login' })),
    'setup',
    /setup-token/,
  ],
  ['claude-code', `${prints(...Array(3).fill(claudeRetry(401)))}${HANG}`, 'setup', /401/],
  ['claude-code', `${prints(...Array(3).fill(claudeRetry(529)))}${HANG}`, 'outage', /529/],
  ['claude-code', `${prints(claudeRetry(429, 3_600_000))}${HANG}`, 'limit', /429/],
  ['claude-code', prints(claudeResult({ result: 'Claude AI usage limit reached|1900000000' })), 'limit', /usage limit/],
  ['codex', codexFails('unexpected status 401 Unauthorized: no'), 'setup', /codex login/],
  ['codex', codexFails('We’re currently experiencing high demand.'), 'outage', /high demand/],
  ['codex', codexFails("You've hit your usage limit. Try again in 3 hours 2 minutes."), 'limit', /usage limit/],
  ['codex', `echo "error: unexpected argument '--new'"; exit 2`, 'setup', /--new/],
  ['gemini-cli', `${geminiRetry(429).repeat(3)}${HANG}`, 'limit', /429/],
  [
    'gemini-cli',
    geminiRetry(500) + prints({ type: 'result', status: 'error', error: { message: '[API Error: no]' } }),
    'outage',
    /500/,
  ],
  [
    'gemini-cli',
    'echo Manual authorization is required but the session is non-interactive.; exit 41',
    'setup',
    /sign in/,
  ],
  ['opencode', prints({ type: 'error', error: { data: { message: 'No', statusCode: 401 } } }), 'setup', /auth login/],
])('%s, case %#: a failure is told for what it is', async (use, script, kind, message) => {
  expect((await callFake(use, script)).trouble).toMatchObject({ kind, message: expect.stringMatching(message) });
});

test('a limit carries its reset', async () => {
  const limit = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1_900_000_000 } };
  const script = prints(limit, claudeResult({ is_error: true, result: "You've hit your limit · resets 3pm" }));
  expect((await callFake('claude-code', script)).trouble).toMatchObject({ kind: 'limit', resetAt: 1_900_000_000_000 });
});

test.each([
  [
    'failures in mid-session that pass',
    `${prints(...claudeTurn('a'), ...Array(3).fill(claudeRetry(500)))}sleep 0.5\n${prints(claudeResult({ result: 'Done' }))}`,
  ],
  ['a result that only talks of limits', prints(claudeResult({ result: 'Requests past the rate limit now get 429.' }))],
  [
    'a metered answer that reads as a notice',
    prints(...claudeTurn('a'), claudeResult({ result: 'Rate limited: done.' })),
  ],
  [
    'a context that it filled',
    prints(...claudeTurn('a'), claudeResult({ is_error: true, api_error_status: 400, result: 'Prompt is too long' })),
  ],
  ['an exit with no output', ''],
])('%s is no trouble', async (_, script) => {
  const { trouble, account } = await callFake('claude-code', script);
  expect([trouble, account]).toEqual([undefined, expect.stringContaining('exited 0')]);
});

test('a CLI that never exits after its result is stopped', async () => {
  const { account, trouble } = await callFake('codex', `${prints({ type: 'turn.completed', usage: {} })}${HANG}`);
  expect([trouble, account]).toEqual([undefined, expect.stringContaining('did not exit after its result')]);
});

describe('money', () => {
  const SHOW = 'echo "$* $ANTHROPIC_BASE_URL" >"$DF_OUT"\n';
  const withKey = (usdLeft) => ({ options: { usdLeft, env: { ANTHROPIC_API_KEY: 'dummy' } } });

  test('a subscription is neither billed nor capped', async () => {
    const settings = { model: 'opus', effort: 'high', args: ['--more'] };
    const { usage, answer } = await callFake(
      'claude-code',
      SHOW + prints(claudeResult({ total_cost_usd: 9 })),
      settings,
    );
    expect(usage).toMatchObject({ billed: false, usd: 9 });
    expect(answer).toMatch(/--safe-mode.*--model opus --effort high --add-dir .* --more$/);
  });

  test('`billing` overrules the login, and opencode is on a subscription only with one', async () => {
    const user = makeUser();
    const billed = async (agent) =>
      (await callFake('opencode', prints(opencodeStep('a', 1)), agent, user)).usage.billed;
    user.write('.local/share/opencode/auth.json', '{"acme": {"type": "oauth"}}');
    expect(await billed({ model: 'acme/m' })).toBe(false);
    expect(await billed({ model: 'acme/m', billing: 'key' })).toBe(true);
    expect(await billed({ model: 'amazon-bedrock/m' })).toBe(true);
  });

  test('a key gets what is left of the budget, and its gateway', async () => {
    const user = makeUser();
    vi.stubEnv('ANTHROPIC_BASE_URL', 'gateway-address');
    expect((await callFake('claude-code', SHOW, withKey(0.25), user)).answer).toMatch(
      /--max-budget-usd 0.2500 .* gateway-address$/,
    );
    expect(await callFake('claude-code', SHOW, withKey(0), user)).toMatchObject({
      answer: undefined,
      trouble: { kind: 'budget' },
    });
    const stopped = prints(claudeResult({ is_error: true, subtype: 'error_max_budget_usd' }));
    expect((await callFake('claude-code', stopped, withKey(1), user)).trouble).toEqual({ kind: 'budget' });
  });

  test.each([
    ['claude-code', '.claude/settings.json', '{"apiKeyHelper": "print-key"}', claudeResult({})],
    ['codex', '.codex/auth.json', '{"OPENAI_API_KEY": "dummy"}', { type: 'turn.completed' }],
    ['opencode', '.local/share/opencode/auth.json', '{"acme": {"type": "api"}}', opencodeStep('a', 1)],
  ])('%s is billed when its own login is a key', async (use, path, text, event) => {
    const user = makeUser();
    user.write(path, text);
    expect((await callFake(use, prints(event), {}, user)).usage.billed).toBe(true);
  });
});

test.each([
  [
    'claude-code',
    '.claude/settings.json',
    '{"model": "KEPT", "env": {"ANTHROPIC_BASE_URL": "KEPT", "X": "LEFT"}, "hooks": "LEFT"}',
  ],
  [
    'codex',
    '.codex/config.toml',
    'model = "KEPT"\nmodel_provider = "a"\ndeveloper_instructions = "LEFT"\n[mcp_servers.LEFT]\n[model_providers.a]\nbase_url = "KEPT"\n[profiles.b]\nmodel = "LEFT"',
  ],
  [
    'gemini-cli',
    '.gemini/settings.json',
    '{"model": {"name": "KEPT"}, // mine\n"security": {"auth": {"selectedType": "KEPT"}}, "hooks": "LEFT"}',
  ],
  [
    'opencode',
    '.config/opencode/opencode.json',
    '{"model": "KEPT", "provider": {"a": {"api": "http://KEPT"}}, "instructions": ["LEFT"],}',
  ],
])('%s keeps the user’s model and provider, and no other setting', async (use, path, text) => {
  const user = makeUser();
  user.write(path, text);
  const { answer } = await callFake(use, `cat ~/${path} >"$DF_OUT"`, {}, user);
  expect(answer.match(/KEPT|LEFT/g)).toEqual(['KEPT', 'KEPT']);
});

const CODEX_MODELS = prints({ models: [{ slug: 'small', supported_reasoning_levels: [{ effort: 'low' }] }] });

test.each([
  ['claude-code', 'claude-sonnet-4-5', '', /Remove it/],
  ['claude-code', 'claude-opus-4-6', '', /low, medium, high, max/],
  ['codex', 'small', CODEX_MODELS, /Choose one of low\./],
  ['gemini-cli', 'auto', '', /Remove it/],
  [
    'opencode',
    'a/b',
    `printf 'a/a\\n{\\n"variants": {"xhigh": {}}}\\na/b\\n{\\n"variants": {"max": {}}}\\n'`,
    /Choose one of max\./,
  ],
])('%s reports an effort that %s does not take', async (use, model, script, fix) => {
  expect((await callFake(use, script, { model, effort: 'xhigh' })).notices).toEqual([expect.stringMatching(fix)]);
});

test('a key that the user’s own CLI takes from the shell is asked for by name', async () => {
  const user = makeUser();
  user.write('.gemini/settings.json', '{"security": {"auth": {"selectedType": "gemini-api-key"}}}');
  const { trouble } = await callFake(
    'gemini-cli',
    'echo You must specify the GEMINI_API_KEY variable.; exit 41',
    {},
    user,
  );
  expect(trouble.message).toContain('`env: [GEMINI_API_KEY]`');
});
