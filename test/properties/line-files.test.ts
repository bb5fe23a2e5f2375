import fc from 'fast-check';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { pinnedText } from '../../harness/engine/line/as-pinned.ts';
import { configIn } from '../../harness/engine/line/bundle.ts';
import { gateOutcomes, stepsWithin } from '../../harness/workflow/flow.ts';
import { lintWorkflow } from '../../harness/workflow/lint.ts';
import { count, duration } from '../../harness/workflow/schema.ts';
import { doubtsIn } from '../../harness/workflow/yaml-doubts.ts';
import { FILES } from '../workflow/executor.ts';
import { asTyped, dressed, dressing, spelling } from './dressing.ts';
import { awkward, damaged, holds, junk, listOf, oneOf, word, words, YAML_MARKS } from './support.ts';
import { filesOf, workflows } from './workflows.ts';

const settings = fc.record({
  base: oneOf('main', '1.10', 'no', 'On', '007', '1e3', 'été'),
  command: fc.oneof(words, awkward),
  agent: word,
  use: oneOf('inbox', 'codex', 'claude-code'),
  autonomy: oneOf('manual', 'supervised', 'dark'),
  sandbox: oneOf('none', 'required'),
  minutes: fc.integer({ min: 1, max: 500 }),
});

const lineText = (
  { base, command, agent, use, autonomy, sandbox, minutes },
  spell = asTyped,
  form = 'NFC',
) => `${spell('base')}: ${base}
${spell('verify')}:
  - ${spell('run')}: ${JSON.stringify(command)}
${spell('agents')}:
  ${agent}:
    ${spell('use')}: ${spell(use)}
${spell('personas')}: { ${spell('forge')}: ${(agent === 'Größe' ? agent : spell(agent)).normalize(form)} }
${spell('autonomy')}: ${spell(autonomy)}
${spell('sandbox')}: ${spell(sandbox)}
${spell('budget')}:
  ${spell('time')}: ${minutes}${spell('m')}
`;
const read = (text) => configIn({ ...FILES, 'line.yaml': pinnedText('line.yaml', text) });

holds(
  'line.yaml reads as it was meant, however it is dressed',
  [settings, spelling, oneOf('NFC', 'NFD'), dressing()],
  (given, spell, form, forms) => {
    const text = dressed(lineText(given, spell, form), forms, 'yaml');
    const { config, problems } = read(text);
    expect([...problems, ...doubtsIn('line.yaml', pinnedText('line.yaml', text))]).toEqual([]);
    expect(config).toEqual(read(lineText(given)).config);
    expect(config).toMatchObject({
      base: given.base,
      verify: [{ run: given.command }],
      personas: { forge: [given.agent] },
      autonomy: given.autonomy,
      budget: { time: given.minutes * 60_000 },
    });
  },
);

holds(
  'a key with a letter missing is an error, in any case',
  [settings, spelling, oneOf('verify', 'run', 'use', 'autonomy', 'time'), fc.nat()],
  (given, spell, key, place) => {
    const typo = [...key].toSpliced(place % key.length, 1).join('');
    const [problem] = read(lineText(given, (name) => spell(name === key ? typo : name))).problems;
    expect(problem.message).toContain(`Unknown key "${spell(typo)}"`);
  },
  50,
);

const noise = junk(...YAML_MARKS, 'Use', 'VERIFY', 'Dark', '---', '```', ' #1');

holds(
  'any text is a line.yaml, or is refused at a line',
  [
    fc.oneof(
      noise,
      damaged(
        settings.map((one) => lineText(one)),
        noise,
      ),
    ),
  ],
  (text) => {
    const { config, problems } = read(text);
    expect(Boolean(config)).toBe(problems.length === 0);
    for (const { line } of [...problems, ...doubtsIn('line.yaml', text)])
      expect(line).toBeLessThanOrEqual(text.split(/\r\n|\r|\n/).length);
  },
  200,
);

/** Respells every key and every name, but for those that declare a step or an artifact of the author's own. */
function respelt(value, spell, key) {
  if (typeof value === 'string')
    return key === 'approve' && value.endsWith('?')
      ? value
      : key === 'writes' && value === 'notes'
        ? value
        : spell(value);
  if (Array.isArray(value)) return value.map((one) => respelt(one, spell, key));
  if (typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [key === 'steps' ? name : spell(name), respelt(inner, spell, name)]),
  );
}

function compiled(all, write) {
  const { flow, problems } = lintWorkflow(
    filesOf(all, (one) => pinnedText('workflows/w.yaml', write(one))),
    'w',
  );
  return flow ? stepsWithin(flow).map(({ locate, child, next, ...step }) => step) : problems.length > 0;
}

holds(
  'a workflow compiles to the same steps, however it is dressed',
  [workflows, spelling, dressing()],
  (all, spell, forms) => {
    expect(compiled(all, (one) => dressed(stringify(respelt(one, spell)), forms, 'yaml'))).toEqual(
      compiled(all, stringify),
    );
  },
);

holds(
  'a gate keeps its outcomes and its commands, however it is dressed',
  [listOf(word, 3, 1), spelling, dressing('trailingSpaces')],
  (outcomes, spell, forms) => {
    const script = pinnedText(
      'gates/a.sh',
      dressed(`#!/bin/bash\n# ${spell('outcomes')}: ${outcomes.join(' ')}\ncat <<END\n\`\`\`\nEND\n`, forms, 'bash'),
    );
    expect(gateOutcomes(script)).toEqual(outcomes);
    expect(script.split('\n').filter((line) => /^[^#]/.test(line))).toEqual(['cat <<END', '```', 'END']);
  },
);

const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

holds(
  'a time is the sum of its parts',
  [listOf(fc.tuple(fc.integer({ min: 1, max: 999 }), oneOf(...Object.keys(UNITS))), 3, 1), oneOf('', ' '), spelling],
  (parts, gap, spell) => {
    const text = parts.map(([amount, unit]) => amount + gap + spell(unit)).join(gap);
    expect(duration.parse(text)).toBe(parts.reduce((ms, [amount, unit]) => ms + amount * UNITS[unit], 0));
  },
);

holds(
  'a time or a count is refused, or is a number above zero',
  [listOf(oneOf(...'0019._-+ekKmMsh '), 6).map((signs) => signs.join(''))],
  (text) => {
    for (const { data } of [duration, count].map((schema) => schema.safeParse(text)))
      expect(data === undefined || (Number.isFinite(data) && data > 0)).toBe(true);
  },
  300,
);
