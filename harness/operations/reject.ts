import * as z from 'zod';
import { answerDecision, decisionShape } from './decision.ts';
import { operation } from './operation.ts';

const WHY = 'the next attempt needs your reason. Try: dark-factory reject --why "REASON"';

export default operation({ ...decisionShape, why: z.string(WHY).trim().min(1, WHY) }, (input, surface) =>
  answerDecision(input, { choice: 'reject', why: input.why }, surface),
);
