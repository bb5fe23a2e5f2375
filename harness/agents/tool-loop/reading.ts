import { parseJson } from '../model-server/json.ts';
import { type Reply, unfenced } from './reply.ts';
import type { Ending, Reading } from './tool.ts';

const FENCED_JSON = /^`{3,}\w*\s*\{/m;

/** The answer in a reply that asks for no more work, or what is wrong with it. */
export function readAnswer<T>({ text, calls, isDoubtful }: Reply, ending: Ending<T>): Reading<T> {
  const [given, another] = calls.filter(({ name }) => name === ending.name);
  if (another) return { problem: `${ending.name} was called more than once. Put everything in one call.` };
  if (given && isDoubtful) return { problem: `${ending.name} counts only as a whole reply, outside any thought.` };
  if (given) return ending.fromInput(given.input);
  if (calls.length > 0) return { problem: `the steps have run out, and only ${ending.name} may be called.` };
  // Prose around an answer is not skipped: the model could be quoting one that was planted in the code.
  const bare = unfenced(text);
  if (!bare.trimStart().startsWith('{')) {
    const reading = ending.fromText(bare);
    const meantJson = 'problem' in reading && !bare.startsWith('---') && FENCED_JSON.test(bare);
    return meantJson ? { problem: 'the JSON must be the whole reply, with no words before or after it.' } : reading;
  }
  const input = parseJson(bare);
  return input ? ending.fromInput(input) : { problem: 'the JSON is not valid.' };
}
