import { makeProject } from '../support/project.ts';

const claudeTools = {
  shell: (command) => ['Bash', { command }],
  read: (file_path) => ['Read', { file_path }],
  write: (file_path, content) => ['Write', { file_path, content }],
};
const geminiTools = {
  shell: (command) => ['run_shell_command', { command }],
  read: (file_path) => ['read_file', { file_path }],
  write: (file_path, content) => ['write_file', { file_path, content }],
};
const exec = (cmd) => ['exec_command', { cmd }];

/** Each agent's settings for a mock at `url`, and the tool calls that its model would make. */
export const AGENTS = {
  'claude-code': { settings: (url) => ({ use: 'claude-code', url, env: ['ANTHROPIC_API_KEY'] }), ...claudeTools },
  codex: {
    settings: (url) => ({ use: 'codex', url: `${url}/v1`, env: ['CODEX_API_KEY'] }),
    shell: exec,
    read: (path) => exec(`cat '${path}'`),
    write: (path, content) => exec(`cat >'${path}' <<'END'\n${content}END`),
  },
  'gemini-cli': {
    settings: (url) => ({ use: 'gemini-cli', url, model: 'gemini-2.5-pro', env: ['GEMINI_API_KEY'] }),
    ...geminiTools,
  },
  opencode: {
    settings: (url) => ({ use: 'opencode', url: `${url}/v1`, model: 'mock-model', env: ['OPENAI_API_KEY'] }),
    shell: (command) => ['bash', { command, description: 'Work' }],
    read: (filePath) => ['read', { filePath }],
    write: (filePath, content) => ['write', { filePath, content }],
  },
  'acp-claude': {
    settings: () => ({ use: 'acp', run: 'claude-agent-acp', model: 'sonnet', env: ['ANTHROPIC_API_KEY'] }),
    ...claudeTools,
  },
  'acp-gemini': {
    settings: () => ({
      use: 'acp',
      run: 'gemini --acp --skip-trust',
      model: 'gemini-2.5-pro',
      env: ['GEMINI_API_KEY'],
    }),
    ...geminiTools,
  },
};

export const KEY = 'dummy-key';

export const TASKS = '- [ ] T1 Add a file\n  - accept: the file is there\n';

/** A project in which one real agent plays `personas`, with dummy keys and the mock's address. */
export function projectWith(settings, url, { personas = ['forge'], files = {}, line = {} } = {}) {
  const project = makeProject({
    agents: Object.fromEntries(personas.map((name) => [name, { ...settings }])),
    files,
    line,
  });
  const keys = ['ANTHROPIC', 'CODEX', 'GEMINI', 'OPENAI'].map((vendor) => [`${vendor}_API_KEY`, KEY]);
  Object.assign(project.env, Object.fromEntries(keys), {
    PATH: `${process.env.DF_REAL_AGENTS}:${project.env.PATH}`,
    ANTHROPIC_BASE_URL: url,
    GOOGLE_GEMINI_BASE_URL: url,
    // Codex's sandbox lets a command write in TMPDIR, which must not take in the folders under test.
    TMPDIR: project.write(`${project.home}/tmp/keep`, '').replace(/\/keep$/, ''),
  });
  return project;
}

export const spentIn = (project) => project.entries().filter(({ type }) => type === 'step.spent');
