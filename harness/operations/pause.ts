import { halt } from './halt.ts';
import { ofRun, operation } from './operation.ts';
import { targetRun } from './target.ts';

export default operation(ofRun, (input, surface) => halt(targetRun(input, surface), { kind: 'pause' }, surface));
