import { expect, test } from 'vitest';
import { familyOf } from '../../harness/agents/family.ts';

const KINDS = ['claude-code', 'codex', 'gemini-cli', 'opencode', 'acp', 'command', 'inbox', 'openai-compatible'];

test.each([
  ['anthropic', 'opus'],
  ['anthropic', 'sonnet[1m]'],
  ['anthropic', 'openrouter/anthropic/claude-sonnet-4.5'],
  ['anthropic', 'us.anthropic.claude-haiku-4-5-20251001-v1:0'],
  ['anthropic', 'google-vertex/claude-opus-4-1@20250805'],
  ['openai', 'gpt-5-codex'],
  ['openai', 'o3-mini'],
  ['openai', 'gpt-oss:20b'],
  ['google', 'models/gemini-2.5-pro'],
  ['google', 'gemma3n:e4b'],
  ['qwen', 'openai/qwen3-coder'],
  ['qwen', 'QwQ-32B'],
  ['qwen', '/home/claude/llama.cpp/models/Qwen2.5-Coder-7B-Instruct-Q4_K_M.gguf'],
  ['qwen', 'hf.co/unsloth/Qwen3-8B-GGUF:Q4_K_M'],
  ['meta', 'ollama/llama3.1:8b'],
  ['meta', 'C:\\gpt\\CodeLlama-13b.gguf'],
  ['mistral', 'devstral-small-2507'],
  ['mistral', 'mistralai_Codestral-22B'],
  ['deepseek', 'DeepSeek-R1-Distill-Qwen-7B'],
  ['deepseek', 'groq/deepseek-r1-distill-llama-70b'],
  ['zhipu', 'zai-org/GLM-4.6'],
  ['moonshot', 'kimi-k2'],
  ['xai', 'grok-code-fast-1'],
  ['microsoft', 'phi4-mini'],
  ['mistral', 'dolphin-mixtral'],
  ['huggingface', 'SmolLM2-135M-Instruct.gguf'],
])('%s made %s, through every kind of agent', (family, model) => {
  expect(KINDS.map((use) => familyOf({ use, model }))).toEqual(KINDS.map(() => family));
});

test.each([
  ['Claude', 'anthropic'],
  ['Anthropic', 'anthropic'],
  ['gpt', 'openai'],
  ['Gemini', 'google'],
  ['qwen3.5', 'qwen'],
  ['Llama', 'meta'],
  ['Acme', 'acme'],
  ['qwen-tuned-by-us', 'qwen-tuned-by-us'],
])('a declared family %s wins, and is %s', (family, expected) => {
  expect(familyOf({ use: 'codex', model: 'kimi-k2', family })).toBe(expected);
});

test("with no telling name, a preset has its vendor's family and a server its model's first word", () => {
  expect(Object.fromEntries(KINDS.map((use) => [use, familyOf({ use, model: 'us/Acme7-chat' })]))).toEqual({
    'claude-code': 'anthropic',
    codex: 'openai',
    'gemini-cli': 'google',
    opencode: 'unknown',
    acp: 'unknown',
    command: 'unknown',
    inbox: 'unknown',
    'openai-compatible': 'acme',
  });
  expect(familyOf({ use: 'openai-compatible' })).toBe('unknown');
});
