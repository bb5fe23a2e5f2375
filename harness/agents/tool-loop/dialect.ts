import * as z from 'zod';
import { isRecord } from '../../artifacts/fields.ts';
import type { Question } from '../model-server/model.ts';
import type { Call, Signature } from './tool.ts';

/** One reply of the model's, and what it was told in return. */
export interface Turn {
  step: number;
  text: string;
  /** The reply, if it was nothing but calls in JSON. Echoed to the letter, it is already in the server's cache. */
  json?: string;
  calls: (Call & { result: string; failed?: boolean })[];
  note?: string;
}

export interface Script {
  system: string;
  prompt: string;
  turns: Turn[];
  /** The last one ends the loop. */
  tools: Signature[];
  mustEnd: boolean;
}

type Message = Question['prompt'][number];

const said = (role: 'user' | 'assistant', text: string): Message => ({ role, content: [{ type: 'text', text }] });

const offered = ({ tools, mustEnd }: Script) => (mustEnd ? tools.slice(-1) : tools);

function schemaOf(input: z.ZodType): object {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    override: ({ jsonSchema }) => {
      // Null is forgiven but not invited, and zod's bound on integers is only noise to a model.
      if (jsonSchema.anyOf?.[1]?.type === 'null') Object.assign(jsonSchema, jsonSchema.anyOf[0], { anyOf: undefined });
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return schema;
}

/** With the API's own tool calls. */
export function askNatively(script: Script): Question {
  const messagesOf = ({ step, text, calls, note = '' }: Turn): Message[] => {
    if (calls.length === 0) return [said('assistant', text || '…'), said('user', note)];
    // Strict chat templates want ids of nine letters and digits, an object as input, and no user after a tool.
    const parts = calls.map(({ name, input, result }, index) => {
      const identity = { toolCallId: `c${String(step * 100 + index).padStart(8, '0')}`, toolName: name };
      const value = note && index === calls.length - 1 ? `${result}\n\n${note}` : result;
      return {
        call: { type: 'tool-call', ...identity, input: isRecord(input) ? input : {} },
        result: { type: 'tool-result', ...identity, output: { type: 'text', value } },
      } as const;
    });
    return [
      { role: 'assistant', content: [{ type: 'text', text }, ...parts.map(({ call }) => call)] },
      { role: 'tool', content: parts.map(({ result }) => result) },
    ];
  };
  return {
    prompt: [
      { role: 'system', content: script.system },
      said('user', script.prompt),
      ...script.turns.flatMap(messagesOf),
    ],
    tools: offered(script).map(({ name, description, input }) => {
      return { type: 'function', name, description, inputSchema: schemaOf(input) };
    }),
  };
}

/** For a model with no tool calling: each reply is one JSON object, which the server holds to a schema if it can. */
export function askForJson(script: Script): Question {
  const manual = [
    '# Tools',
    'Each reply of yours is one JSON object and nothing else: {"tool": NAME, "input": {...}}. The tools and their input:',
    ...script.tools.map(({ name, description, input }) => `- ${name}: ${description} ${sketch(schemaOf(input))}`),
  ];
  const messagesOf = ({ text, json, calls, note }: Turn) => [
    said(
      'assistant',
      json || calls.map(({ name, input }) => JSON.stringify({ tool: name, input })).join('\n') || text || '…',
    ),
    said('user', [...calls.map(({ name, result }) => `${name} gave:\n${result}`), note].filter(Boolean).join('\n\n')),
  ];
  const forms = offered(script).map(({ name, input }) => schemaOf(z.object({ tool: z.literal(name), input })));
  return {
    prompt: [
      { role: 'system', content: `${script.system}\n\n${manual.join('\n')}` },
      said('user', script.prompt),
      ...script.turns.flatMap(messagesOf),
    ],
    responseFormat: { type: 'json', name: 'call', schema: forms.length > 1 ? { anyOf: forms } : forms[0] },
  };
}

/** A schema in a third of the tokens. */
function sketch(schema: z.core.JSONSchema.JSONSchema | object): string {
  const { properties, required, items, enum: choices, type, description } = schema as z.core.JSONSchema.JSONSchema;
  if (properties) {
    const fields = Object.entries(properties).map(
      ([key, field]) => `"${key}"${required?.includes(key) ? '' : '?'}: ${sketch(field as object)}`,
    );
    return `{${fields.join(', ')}}`;
  }
  if (items) return `[${sketch(items as object)}]`;
  return choices?.map((choice) => JSON.stringify(choice)).join('|') ?? `<${description ?? type}>`;
}
