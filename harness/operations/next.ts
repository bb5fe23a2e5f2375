import { Blobs } from '../ledger/blobs.ts';
import { ofRun, operation, optionalText } from './operation.ts';
import { standingOf } from './standing.ts';
import { framesOf, targetRun } from './target.ts';

export default operation({ ...ofRun, task: optionalText }, (input, surface) => {
  const record = targetRun(input, surface);
  const frames = framesOf(record.state, input.task);
  const frame = frames.find(({ attempt }) => attempt?.question) ?? frames.find(({ attempt }) => attempt?.call);
  const { call, question } = frame?.attempt ?? {};
  return {
    ...standingOf(record),
    task: frame?.scope.item?.id ?? null,
    question: question ?? null,
    /** A persona's protocol, inputs and where to answer; or the inputs of a decision. */
    prompt: call ? new Blobs(record.folder).get(call.prompt) : null,
  };
});
