import { parse } from 'node:path';
import { listDrops } from '../system/drops.ts';
import { isRequestId } from './steps/request-id.ts';

/** An answer that was left beside its request would otherwise be waited for all night. */
export const misplacedIn = (requests: string, answerIn: string): string[] =>
  listDrops(requests)
    .filter((path) => /\.md$/i.test(path) && !isRequestId(parse(path).name))
    .map((path) => `${path} is among the requests, where it is not read. If it is an answer, move it to ${answerIn}.`);
