import * as z from 'zod';
import type { Common, Spelling } from '../settings.ts';

export type ModelServerAgent = Common & { use: 'openai-compatible'; url: string; key_env?: string };

export const modelServerKeys = ({ variable }: Spelling) => ({
  url: z.url({ protocol: /^https?$/, error: 'must be an http or https address.' }).default('http://127.0.0.1:8000/v1'),
  key_env: variable.optional(),
});
