import { findOnPath } from '../../system/path.ts';

export interface FoundAgent {
  /** Its program on PATH, and its key under `agents:`. */
  name: string;
  title: string;
  /** Unknown for an agent that runs any vendor's models. */
  family?: string;
  /** Its command line, if it has no preset. */
  run?: string;
  /** The variable that would make it bill an API key. */
  keyVariable: string;
}

export interface ModelServer {
  name: string;
  url: string;
  /** The command that starts it. */
  start: string;
}

// Each agent confines its file tools to the workspace, and $DF_OUT and $DF_INPUTS lie outside it.
const AGENTS: FoundAgent[] = [
  { name: 'claude', title: 'Claude Code', family: 'anthropic', keyVariable: 'ANTHROPIC_API_KEY' },
  {
    name: 'codex',
    title: 'Codex',
    family: 'openai',
    run: 'codex exec --ephemeral --skip-git-repo-check --sandbox workspace-write --add-dir "$(dirname "$DF_OUT")" -',
    keyVariable: 'CODEX_API_KEY',
  },
  {
    name: 'gemini',
    title: 'Gemini CLI',
    family: 'google',
    // Only yolo has a shell tool when there is nobody to ask.
    run: 'gemini --skip-trust --approval-mode yolo --include-directories "$DF_INPUTS" --include-directories "$(dirname "$DF_OUT")"',
    keyVariable: 'GEMINI_API_KEY',
  },
  {
    name: 'opencode',
    title: 'opencode',
    run: String.raw`OPENCODE_PERMISSION="{\"external_directory\":{\"$DF_INPUTS/*\":\"allow\",\"$(dirname "$DF_OUT")/*\":\"allow\"}}" opencode run --dir "$PWD" --title dark-factory`,
    keyVariable: 'OPENCODE_API_KEY',
  },
];

const MODEL_SERVERS: Record<string, ModelServer> = {
  ollama: { name: 'Ollama', url: 'http://127.0.0.1:11434/v1', start: 'ollama serve' },
  'llama-server': { name: 'llama.cpp', url: 'http://127.0.0.1:8080/v1', start: 'llama-server --jinja -m MODEL.gguf' },
  lms: { name: 'LM Studio', url: 'http://127.0.0.1:1234/v1', start: 'lms server start' },
};

/** The coding agents on PATH, best first. Nothing is run. */
export function findAgents(): FoundAgent[] {
  return AGENTS.filter((agent) => findOnPath(agent.name));
}

/** The local model servers on PATH, whether or not they are running. */
export function findModelServers(): ModelServer[] {
  return Object.entries(MODEL_SERVERS).flatMap(([program, server]) => (findOnPath(program) ? [server] : []));
}
