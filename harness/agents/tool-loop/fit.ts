import { type ContextWindow, sizeOf } from '../model-server/context-window.ts';
import { type Question, textOf } from '../model-server/model.ts';
import type { Script } from './dialect.ts';
import { clip } from './tool.ts';

const DROPPED = '[Dropped to save room. Call the tool again if you need this.]';
const SHORTEST_RESULT = 300;

/** Poses the script within the window, forgetting its oldest results and then its oldest turns. */
export function fitted(script: Script, pose: (script: Script) => Question, window: ContextWindow): Question {
  const size = (turns = script.turns) => sizeOf(textOf(pose({ ...script, turns })));
  const room = window.promptBytes;
  if (size() <= room) return pose(script);
  const opening = size([]);
  if (opening > room) throw window.tooSmallFor('the protocol and the inputs', opening);

  // Each cut spoils the server's cache from there on, so cut deep and seldom.
  const target = (opening + room) / 2;
  const { turns } = script;
  for (const { calls } of turns.slice(0, -1)) {
    if (size() <= target) break;
    for (const call of calls) if (call.result.length > DROPPED.length) call.result = DROPPED;
  }
  while (turns.length > 1 && size() > target) turns.shift();
  const [last] = turns;
  if (last && size() > room) {
    const share = Math.max(SHORTEST_RESULT, (room - opening) / 2 / (last.calls.length + 1));
    last.json = undefined;
    last.text = clip(last.text, share);
    for (const call of last.calls) {
      call.result = clip(call.result, share);
      if (sizeOf(JSON.stringify(call.input) ?? '') > share) call.input = {};
    }
  }
  if (size() > room) throw window.tooSmallFor('the inputs and one step', size());
  return pose(script);
}
