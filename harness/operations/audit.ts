import { answerDecision, decisionShape } from './decision.ts';
import { operation } from './operation.ts';

export default operation(decisionShape, (input, surface) => answerDecision(input, { choice: 'audit' }, surface));
