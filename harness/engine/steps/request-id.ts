import { randomBytes } from 'node:crypto';
import { slug } from '../../system/text.ts';
import { placeOf, type RunState } from '../../workflow/state.ts';
import type { Turn } from '../perform.ts';
import { numberOf } from '../runs.ts';

/** It ends at random, so that nobody can answer a question before it is asked. */
export const newRequestId = ({ run, frame }: Turn): string =>
  `r${numberOf(run.id)}-${slug(placeOf(frame))}-${randomBytes(3).toString('hex')}`;

export const isRequestId = (text: string): boolean => /^r\d+-\S*-[0-9a-f]{6}$/i.test(text);

export const isRequestOf = ({ start }: RunState, name: string): boolean => name.startsWith(`r${numberOf(start.run)}-`);
