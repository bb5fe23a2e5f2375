import type { Dialect } from './dialect.ts';
import { javascript } from './javascript/index.ts';
import { python } from './python/index.ts';

const DIALECTS = [javascript, python];

export const dialectOf = (path: string): Dialect | undefined => DIALECTS.find(({ extension }) => extension.test(path));
