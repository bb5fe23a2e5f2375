import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../system/errors.ts';
import { ModelFailure, quote } from '../model-server/failure.ts';
import { parseJson } from '../model-server/json.ts';
import type { Model } from '../model-server/model.ts';
import { askForJson, askNatively, type Script, type Turn } from './dialect.ts';
import { fitted } from './fit.ts';
import { type Reply, readReply, unfenced } from './reply.ts';
import { type Call, clip, type Ending, type Reading, type Tool } from './tool.ts';

const MAX_INVALID_IN_A_ROW = 3;
const MAX_RESULT_BYTES = 12_000;
const MAX_ECHO_BYTES = 1500;
const STRONGER_MODEL = 'Use a stronger model.';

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
  let fruitless = 0;

  for (let step = 1; ; step++) {
    const completion = await model.ask(pose);
    const isCut = completion.finish === 'length';
    const reply = readReply(completion);
    const turn: Turn = { text: reply.calls.length > 0 && completion.calls.length === 0 ? '' : reply.text, calls: [] };
    console.error(`model: ${JSON.stringify({ text: completion.text, calls: completion.calls })}`);

    const wanted = isCut || script.mustEnd ? [] : reply.calls.filter(({ name }) => name !== ending.name);
    let hasFailed = false;
    for (const call of wanted) {
      const { result, failed } = await perform(call, tools, model);
      hasFailed ||= failed;
      // Mistral's template takes only ids of nine letters and digits.
      turn.calls.push({ ...call, id: `c${`${step * 100 + turn.calls.length}`.padStart(8, '0')}`, result });
    }

    const reading = isCut
      ? { problem: 'it was cut off at the length limit (`max_tokens`). Think less, and do less in one reply.' }
      : readAnswer(reply, ending, { isWorking: wanted.length > 0, hasFailed });
    if (reading && 'answer' in reading) return reading.answer;
    if (reading) {
      if (++invalid === MAX_INVALID_IN_A_ROW) {
        const cause = `it gave no valid answer in ${invalid} tries (the last: ${quote(reading.problem)})`;
        throw new ModelFailure(cause, STRONGER_MODEL);
      }
      // It may never have been shown the tools: some servers drop them in silence.
      if (!model.callsTools) model.lacks.add('tools');
      turn.text = clip(turn.text || reply.text, MAX_ECHO_BYTES);
      turn.note = `That is not a valid answer: ${reading.problem}\nCall ${script.mustEnd ? '' : 'a tool, or '}${ending.name}.`;
    } else {
      invalid = 0;
      fruitless = turn.calls.every((call) => isRepeat(call, script.turns)) ? fruitless + 1 : 0;
    }
    if (!script.mustEnd && (step + 1 >= steps || fruitless === repeats)) {
      script.mustEnd = true;
      turn.note = `${turn.note ?? ''}\nCall ${ending.name} now. ${ending.reminder}`.trim();
    }
    script.turns.push(turn);
  }
}

async function perform({ name, input }: Call, tools: Tool[], { window, observer }: Model) {
  try {
    const tool = tools.find((one) => one.name === name);
    if (!tool) throw new Error(`There is no tool ${name}. Use ${tools.map((one) => one.name).join(', ')}.`);
    const room = Math.floor(Math.min(MAX_RESULT_BYTES, window.promptBytes / 6));
    return { result: await tool.run(input, room), failed: false };
  } catch (error) {
    observer.signal.throwIfAborted();
    return { result: `Error: ${messageOf(error)}`, failed: true };
  }
}

/** The same call with the same result as before: a weak model can go round like this until its steps run out. */
const isRepeat = ({ name, input, result }: Turn['calls'][number], turns: Turn[]) =>
  turns
    .flatMap(({ calls }) => calls)
    .some((old) => old.name === name && old.result === result && isDeepStrictEqual(old.input, input));

/** The answer in a reply, or what is wrong with it. Undefined while the model is still working. */
function readAnswer<T>(
  { text, calls, isDoubtful }: Reply,
  ending: Ending<T>,
  { isWorking, hasFailed }: { isWorking: boolean; hasFailed: boolean },
): Reading<T> | undefined {
  const [given, another] = calls.filter(({ name }) => name === ending.name);
  if (another) return { problem: `${ending.name} was called more than once. Put everything in one call.` };
  if (given && isDoubtful) return { problem: `${ending.name} counts only as a whole reply, outside any thought.` };
  if (given) return hasFailed ? { problem: 'a tool that was called with it failed.' } : ending.fromInput(given.input);
  if (isWorking) return undefined;
  if (calls.length > 0) return { problem: `only ${ending.name} may be called now.` };
  // Prose around an answer is not skipped: the model could be quoting one that was planted in the code.
  const bare = unfenced(text);
  if (!bare.trimStart().startsWith('{')) return ending.fromText(bare);
  const input = parseJson(bare);
  return input ? ending.fromInput(input) : { problem: 'the JSON is not valid.' };
}
