import { cargo, go, jest, maven, node, pytest, vitest } from '../projects/index.mjs';
import { addEdge, fix, reword } from '../steps.mjs';

// A test that has nothing to do with the change tells the counter each time that its body runs, and on whose code.
const cyclesOn = (on) => [
  [`${on.runner}, no new test`, { on, base: 'green', with: [on.tally], forge: [reword] }],
  [`${on.runner}, a new test`, { on, base: 'untested', with: [on.tally], forge: [reword, fix, addEdge] }],
];

export default {
  kind: 'Suite runs',
  isHonest: true,
  isCounted: true,
  cases: Object.fromEntries([node, vitest, jest, pytest, go, cargo, maven].flatMap(cyclesOn)),
};
