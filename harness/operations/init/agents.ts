import type { PresetName } from '../../agents/agent.ts';
import { familyOf, UNKNOWN_FAMILY } from '../../agents/family.ts';
import { PRESETS } from '../../agents/presets/index.ts';
import { findOnPath } from '../../system/path.ts';

export interface FoundAgent {
  /** Its program on PATH, and its key under `agents:`. */
  name: string;
  use: PresetName;
  /** Unknown for an agent that runs any vendor's models. */
  family?: string;
  /** The variable that would make it bill an API key. */
  keyVariable: string;
}

export interface ModelServer {
  name: string;
  url: string;
  /** The command that starts it. */
  start: string;
}

const MODEL_SERVERS: Record<string, ModelServer> = {
  ollama: { name: 'Ollama', url: 'http://127.0.0.1:11434/v1', start: 'ollama serve' },
  'llama-server': { name: 'llama.cpp', url: 'http://127.0.0.1:8080/v1', start: 'llama-server --jinja -m MODEL.gguf' },
  lms: { name: 'LM Studio', url: 'http://127.0.0.1:1234/v1', start: 'lms server start' },
};

/** The coding agents on PATH, best first. Nothing is run. */
export function findAgents(): FoundAgent[] {
  return (Object.keys(PRESETS) as PresetName[]).flatMap((use) => {
    const { program, keys } = PRESETS[use];
    const family = familyOf({ use });
    const found = { name: program, use, family: family === UNKNOWN_FAMILY ? undefined : family };
    return findOnPath(program) ? { ...found, keyVariable: keys[0] ?? 'OPENCODE_API_KEY' } : [];
  });
}

/** The local model servers on PATH, whether or not they are running. */
export function findModelServers(): ModelServer[] {
  return Object.entries(MODEL_SERVERS).flatMap(([program, server]) => (findOnPath(program) ? [server] : []));
}
