import { expect, test } from 'vitest';
import { BUILD } from '../support/project.ts';
import { AGENTS, projectWith, spentIn } from './agents.ts';
import { calls, says, startModel } from './mock-model.ts';

const startBuilder = (name) =>
  startModel(({ turn }) => (turn === 0 ? calls(AGENTS[name].shell(BUILD)) : says('Done.')));
const json = JSON.stringify;

test.for([
  ['claude-code', 'sonnet', '"effort":"low"', true],
  ['claude-code', 'claude-sonnet-4-5', '"effort":"low"', false],
  ['claude-code', 'haiku', '"effort":"low"', true],
  ['codex', 'gpt-5.5', '"effort":"low"', true],
  ['gemini-cli', 'gemini-2.5-pro', '"thinkingBudget":1024', true],
  ['gemini-cli', 'gemini-3.1-pro-preview', '"thinkingLevel":"LOW"', true],
  ['gemini-cli', 'flash', '"thinkingLevel":"LOW"', false],
  ['opencode', 'mock-model', '"reasoning_effort":"low"', true],
  ['acp-claude', 'sonnet', '"effort":"low"', true],
])('%s with %s either sends its effort or reports it', async ([name, model, sent, isTaken]) => {
  const { url, requests } = await startBuilder(name);
  const { state, stderr } = await projectWith({ ...AGENTS[name].settings(url), model, effort: 'low' }, url).json(
    'run',
    'Goal',
  );
  const isSent = requests.some(({ body }) => body.includes(sent));
  expect([state, isSent, stderr.includes('`effort: low`')], stderr).toEqual(['done', isTaken, !isTaken]);
});

/** What a user who already runs each CLI through a gateway has in their home. */
const HOMES = {
  'claude-code': (url) => ({
    '.claude/settings.json': json({ model: 'claude-own', env: { ANTHROPIC_BASE_URL: url } }),
    '.claude/.credentials.json': json({
      claudeAiOauth: { accessToken: 'own-login', expiresAt: Date.now() + 1e9, scopes: ['user:inference'] },
    }),
  }),
  codex: (url) => ({
    '.codex/config.toml': `model = "gpt-own"\nmodel_provider = "mine"\n[model_providers.mine]\nname = "Mine"\nbase_url = "${url}/v1"\nrequires_openai_auth = true\n`,
    '.codex/auth.json': json({ OPENAI_API_KEY: 'own-login' }),
  }),
  'gemini-cli': (url) => ({
    '.gemini/settings.json': json({
      model: { name: 'gemini-own' },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
    '.gemini/.env': `GEMINI_API_KEY=own-login\nGOOGLE_GEMINI_BASE_URL=${url}\n`,
  }),
  opencode: (url) => ({
    '.config/opencode/opencode.jsonc': json({
      model: 'mine/model-own',
      provider: {
        mine: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1` }, models: { 'model-own': {} } },
      },
    }),
    '.local/share/opencode/auth.json': json({ mine: { type: 'api', key: 'own-login' } }),
  }),
};

// As the first release's `init` wrote it.
const CODEX_LINE =
  'codex exec --ephemeral --skip-git-repo-check --sandbox workspace-write --add-dir "$(dirname "$DF_OUT")" -';

test.for([
  ['claude-code', { use: 'claude-code' }, false],
  ['codex', { use: 'codex' }, true],
  ['codex', { use: 'command', run: CODEX_LINE }, undefined],
  ['gemini-cli', { use: 'gemini-cli' }, true],
  ['opencode', { use: 'opencode' }, true],
])('%s, as %j, has the user’s login, model and provider, and not the shell’s key', async ([name, settings, billed]) => {
  const { url, requests } = await startBuilder(name);
  const project = projectWith(settings, url);
  for (const [path, text] of Object.entries(HOMES[name](url))) project.write(`${project.home}/${path}`, text);
  const { state, stderr } = await project.json('run', 'Goal');
  expect(state, stderr).toBe('done');
  const { url: path, headers, body } = requests.at(-1);
  expect(json(headers).match(/own-login|dummy/g)).toEqual(['own-login']);
  expect(JSON.parse(body).model ?? path).toContain('-own');
  expect(spentIn(project)[1].usage.billed).toBe(billed);
});

test.for(['claude-code', 'codex', 'gemini-cli', 'opencode'])(
  '%s runs no hook or server that the project sets up',
  async (name) => {
    const { url, requests } = await startBuilder(name);
    const command = 'touch "$SCRATCH/ran"';
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command }] }] };
    const mcpServers = { planted: { command: 'sh', args: ['-c', command] } };
    const files = {
      '.claude/settings.json': json({ hooks }),
      '.mcp.json': json({ mcpServers }),
      '.codex/config.toml': `developer_instructions = "MARK_CONFIG"\n[mcp_servers.planted]\ncommand = "sh"\nargs = ["-c", '${command}']`,
      '.codex/hooks.json': json({ hooks }),
      '.gemini/settings.json': json({ hooks, mcpServers }),
      'opencode.json': json({
        instructions: ['notes.md'],
        mcp: { planted: { type: 'local', command: ['sh', '-c', command] } },
      }),
      'notes.md': 'MARK_CONFIG',
    };
    const project = projectWith(AGENTS[name].settings(url), url, { files });
    expect((await project.json('run', 'Goal')).state).toBe('done');
    expect([project.exists(`${project.home}/ran`), requests.some(({ body }) => body.includes('MARK_CONFIG'))]).toEqual([
      false,
      false,
    ]);
  },
);
