import { halt } from './halt.ts';
import { ofRun, operation, optionalText } from './operation.ts';
import { targetRun } from './target.ts';

export default operation({ ...ofRun, why: optionalText }, (input, surface) =>
  halt(targetRun(input, surface), { kind: 'abort', why: input.why }, surface),
);
