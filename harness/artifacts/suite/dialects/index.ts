import type { Dialect } from './dialect.ts';
import { go } from './go.ts';
import { java } from './java/index.ts';
import { javascript } from './javascript/index.ts';
import { python } from './python/index.ts';
import { rust } from './rust.ts';

const DIALECTS = [javascript, python, go, rust, java];

export const dialectOf = (path: string): Dialect | undefined => DIALECTS.find(({ extension }) => extension.test(path));
