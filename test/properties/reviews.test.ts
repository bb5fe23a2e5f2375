import fc from 'fast-check';
import { expect } from 'vitest';
import { parseBriefing } from '../../harness/artifacts/briefing.ts';
import { requestIdOf } from '../../harness/artifacts/front-matter.ts';
import { MalformedError } from '../../harness/artifacts/malformed.ts';
import { parseReview, renderReview } from '../../harness/artifacts/review.ts';
import { asTyped, dressed, dressing, spelling } from './dressing.ts';
import { awkward, damaged, holds, junk, listOf, maybe, oneOf, orRefusal, words } from './support.ts';

const VERDICTS = ['APPROVED', 'VETOED', 'CHANGES_REQUESTED'];
const parse = (text, origin) => parseReview(text, VERDICTS, origin);

const finding = (text) =>
  fc.record({
    severity: oneOf('blocker', 'high', 'medium', 'low', 'note'),
    claim: text,
    file: maybe(oneOf('a.ts', 'src/é ü.ts', '[id]/@x #1.ts')),
    line: maybe(fc.integer({ min: 1, max: 999 })),
    fix: maybe(text),
    repro: maybe(text.map((rest) => `! grep ${rest}`)),
  });
const review = (text) => fc.record({ verdict: oneOf(...VERDICTS), findings: listOf(finding(text), 3), body: words });
const plainReview = review(fc.oneof(words, awkward));

/** As a person or a model writes one: with no quotes at all. */
function reviewText({ verdict, findings, body }, spell = asTyped) {
  const entries = findings.flatMap((one) =>
    Object.entries(one)
      .filter(([, value]) => value !== undefined)
      .map(([key, value], at) => `${at ? '    ' : '  - '}${spell(key)}: ${key === 'severity' ? spell(value) : value}`),
  );
  const head = [
    `${spell('request')}: r1-a`,
    `${spell('verdict')}: ${spell(verdict)}`,
    `${spell('findings')}:`,
    ...entries,
  ];
  return `---\n${head.join('\n')}\n---\n${body}\n`;
}

const noise = junk(
  '---\n',
  'verdict: ',
  'status: ',
  'VETOED',
  'done',
  '\nfindings:',
  '\n  - ',
  '\n    claim: ',
  'severity: high',
  ': ',
  ' #',
  '&a ',
  '*a',
  '!',
  '[',
  ']',
  '{',
  '|',
  '? ',
  '...',
  '```',
  '"\\0"',
  '"\\ud800"',
);

holds(
  'a review reads as it was typed, however it is dressed',
  [plainReview, spelling, dressing()],
  (given, spell, forms) => {
    const text = dressed(reviewText(given, spell), forms);
    expect(parse(text)).toEqual(given);
    expect(requestIdOf(text)).toBe('r1-a');
  },
  200,
);

// A no-break space that indents a line becomes a plain one.
holds(
  'a stored review reads back the same, whatever its findings say',
  [review(noise.map((text) => `a${text.replace(/[\u00A0\u3000]/g, ' ')}z`))],
  (given) => {
    expect(parse(renderReview(given), 'stored')).toEqual(given);
  },
  200,
);

const STATEMENTS = [
  'Verdict: @',
  '## Verdict: @',
  '**Final verdict:** @ — see above',
  '### Verdict\n\n✅ `@`',
  '---\nverdict: @\n---',
  '- Verdict: @',
  'My verdict is @.',
];

holds(
  'a verdict in the body is refused exactly when it differs',
  [plainReview, oneOf(...VERDICTS), oneOf(...STATEMENTS), spelling],
  (given, second, form, spell) => {
    const read = () => parse(reviewText({ ...given, body: form.replace('@', spell(second)) }));
    if (second === given.verdict) expect(read().verdict).toBe(second);
    else expect(read).toThrow(`a second verdict, ${second}, differs`);
  },
);

holds(
  'any text is refused as malformed, or is a review that survives being stored',
  [
    fc.oneof(
      noise,
      damaged(
        plainReview.map((one) => reviewText(one)),
        noise,
      ),
    ),
  ],
  (text) => {
    requestIdOf(text);
    const read = orRefusal(() => parse(text), MalformedError);
    if (read instanceof Error) return;
    expect(VERDICTS).toContain(read.verdict);
    expect(parse(renderReview(read), 'stored')).toMatchObject({ verdict: read.verdict, findings: read.findings });
  },
  400,
);

const briefing = fc.record({ status: oneOf('done', 'blocked'), body: words });
const briefingText = ({ status, body }, spell = asTyped) => `---\n${spell('status')}: ${spell(status)}\n---\n${body}\n`;

holds(
  'a briefing reads as it was typed, however it is dressed',
  [briefing, spelling, dressing()],
  (given, spell, forms) => {
    expect(parseBriefing(dressed(briefingText(given, spell), forms))).toEqual(given);
  },
);

holds(
  'any text is refused as malformed, or is a briefing whose status it holds',
  [
    damaged(
      briefing.map((one) => briefingText(one)),
      noise,
    ),
  ],
  (text) => {
    const read = orRefusal(() => parseBriefing(text), MalformedError);
    if (!(read instanceof Error)) expect(text.toLowerCase()).toContain(read.status);
  },
  200,
);
