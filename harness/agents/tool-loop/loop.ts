import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../system/errors.ts';
import { ENLARGE_CONTEXT, ModelFailure, quote } from '../model-server/failure.ts';
import type { Model } from '../model-server/model.ts';
import { askForJson, askNatively, type Script, type Turn } from './dialect.ts';
import { fitted } from './fit.ts';
import { readAnswer } from './reading.ts';
import { readReply } from './reply.ts';
import { type Call, clip, type Ending, type Tool } from './tool.ts';

const MAX_INVALID_IN_A_ROW = 3;
const MAX_RESULT_BYTES = 12_000;
const MAX_ECHO_BYTES = 1500;
const BAD_FINISHES: Record<string, { problem: string }> = {
  length: { problem: 'it was cut off at the length limit. Think less, and do less in one reply.' },
  garbled: { problem: 'the server could not parse it.' },
};
const AFTER_A_FAILURE = { problem: 'a tool that was called along with it failed.' };

export interface Job<T> {
  system: string;
  prompt: string;
  tools: Tool[];
  ending: Ending<T>;
  steps: number;
  /** How many steps in a row may only repeat earlier ones before the model must answer. */
  repeats: number;
}

/** One model call a step, until a valid answer comes. Running out of steps or tries is a failure, never an answer. */
export async function runLoop<T>(model: Model, { system, prompt, tools, ending, steps, repeats }: Job<T>): Promise<T> {
  const script: Script = { system, prompt, turns: [], tools: [...tools, ending], mustEnd: steps === 1 };
  const pose = () => fitted(script, model.lacks.has('tools') ? askForJson : askNatively, model.window);
  let invalid = 0;
  let repeated = 0;

  for (let step = 1; ; step++) {
    const completion = await model.ask(pose);
    console.error(`model: ${JSON.stringify({ text: completion.text, calls: completion.calls })}`);
    const reply = readReply(completion);
    const isCut = completion.finish === 'length';
    const work = isCut || script.mustEnd ? [] : reply.calls.filter(({ name }) => name !== ending.name);
    const turn: Turn = { step, text: completion.calls.length > 0 ? reply.text : '', calls: [] };
    if (work.length > 0) model.meter();
    for (const call of work) turn.calls.push(await perform(call, tools, model));

    if (work.length > 0 && work.length === reply.calls.length) {
      invalid = 0;
      if (reply.text.startsWith('{') && completion.calls.length === 0) turn.json = reply.text;
      repeated = turn.calls.every((call) => isRepeat(call, script.turns)) ? repeated + 1 : 0;
    } else {
      const hasFailed = turn.calls.some(({ failed }) => failed);
      const reading = BAD_FINISHES[completion.finish] ?? (hasFailed ? AFTER_A_FAILURE : readAnswer(reply, ending));
      if ('answer' in reading) return reading.answer;
      if (++invalid === MAX_INVALID_IN_A_ROW) throw noAnswer(reading.problem, isCut, step > steps);
      // Some servers drop the tools in silence. And a last try is safest held to a schema.
      if (!isCut && !model.endpoint.tools && (!model.callsTools || invalid > 1)) model.lacks.add('tools');
      turn.text = clip([reply.text, ...completion.calls.map(({ json }) => json)].join('\n').trim(), MAX_ECHO_BYTES);
      turn.note = `That is not a valid answer: ${reading.problem}\nTry again. To answer, call ${ending.name}.`;
    }
    if (!script.mustEnd && (step + 1 >= steps || repeated === repeats)) {
      script.mustEnd = true;
      turn.note = `${turn.note ?? ''}\nCall ${ending.name} now. ${ending.reminder}`.trim();
    }
    script.turns.push(turn);
  }
}

async function perform(call: Call, tools: Tool[], { window, observer }: Model): Promise<Turn['calls'][number]> {
  try {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool) throw new Error(`There is no tool ${call.name}. Use ${tools.map(({ name }) => name).join(', ')}.`);
    const room = Math.floor(Math.min(MAX_RESULT_BYTES, window.promptBytes / 6));
    return { ...call, result: await tool.run(call.input, room) };
  } catch (error) {
    observer.signal.throwIfAborted();
    return { ...call, result: `Error: ${messageOf(error)}`, failed: true };
  }
}

/** The same call with the same result: a weak model can go round like this until its steps run out. */
const isRepeat = (call: Call, turns: Turn[]) =>
  turns.some(({ calls }) => calls.some((old) => isDeepStrictEqual(old, call)));

function noAnswer(problem: string, isCut: boolean, isOutOfSteps: boolean): ModelFailure {
  const otherwise = isCut ? `Raise \`max_tokens\`. ${ENLARGE_CONTEXT}` : isOutOfSteps ? 'Raise `steps`.' : '';
  return new ModelFailure(
    `it gave no valid answer in ${MAX_INVALID_IN_A_ROW} tries (the last: ${quote(problem)})`,
    `${otherwise} ${otherwise ? 'Or use' : 'Use'} a stronger model.`.trim(),
    { kind: 'unfit' },
  );
}
