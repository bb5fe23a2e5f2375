import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../support/project.ts';
import { expectEnding, HOSTILE, LIB, makeGateProject } from './support.ts';

const TWO = '# outcomes: good bad';

describe("an operator's own gate", () => {
  test.each([
    ['a failing test', 'test -f missing\necho reached', 'refused', 'Line 2 of mine.sh failed: test -f missing'],
    ['a failing helper', 'check() {\n  present task.id\n}\ncheck', 'refused', 'Line 3 of mine.sh failed: present'],
    ['project code that exits 2', 'confined sh -c "echo why; exit 2"', 'refused', 'why\nLine 2'],
    ['a refusal in a pipeline', 'echo a | while read -r a; do refuse M N F; done || true\npass', 'refused', 'M'],
    ['a missing program', 'no-such-program', 'broken', 'no-such-program (status 127)'],
    ['an error inside $(...)', 'test -z "$(grep TODO missing)"', 'broken', '(status 2)'],
    ['an empty outcome', 'outcome "$(field task.id)"', 'broken', 'with no name'],
    ['a landing', 'engine land Sneaked || true', 'broken', 'does not offer "land"'],
    ['a "no" that is handled', `! present task.id\ntest -z "$(grep TODO app.txt)"\n${LIB}`, 'passed', ''],
  ])('with %s', async (_, body, ending, text) => {
    const result = await makeGateProject().script(`${LIB}\n${body}\n`);
    expectEnding(result, ending, text);
    expect(result.output).not.toContain('reached');
  });

  test.each([
    ['! grep -q "$word" app.txt', ''],
    ['echo Why; exit 1', 'Why'],
    ['refuse Short', 'Short'],
  ])('refuses by ending in `%s`', async (body, text) => {
    const result = await makeGateProject().script(`${LIB}\nword=two\n${body}\n`);
    expect(result).toEqual({ ending: 'refused', output: expect.stringContaining(text) });
  });

  test('is broken by an unset variable, where bash can tell', async () => {
    const project = makeGateProject();
    const { output, ending } = await project.script(`${LIB}\necho "bash $BASH_VERSION"\ngrep "$HOME" "$TYPO"\n`);
    expect(output).toContain('TYPO: unbound variable');
    expect(ending).toBe(/bash [34]\./.test(output) ? 'refused' : 'broken');
  });

  test('keeps the outcome that it names in a pipeline, and its own EXIT trap', async () => {
    const body = `trap 'echo tidied' EXIT\necho a | while read -r a; do outcome bad; done\noutcome good`;
    expectEnding(await makeGateProject().script(`${TWO}\n${LIB}\n${body}\n`), 'bad', 'tidied');
  });
});

test.each([
  ['a failing command', 'cat missing\npass', 'Line 2 of mine.sh failed: cat missing'],
  ['a failure inside $(...)', 'pass "$(cat missing)"', '(status 1)'],
  ['a failure inside <(...)', 'while read -r a; do :; done < <(cat missing)\npass', '(status 1)'],
  ['an unset variable', 'echo "$1$TYPO"\npass', 'unbound variable'],
  ['reaching its end', 'true', 'ended without'],
])('a strict gate is broken by %s', async (_, body, text) => {
  expectEnding(await makeGateProject().script(`${LIB} strict\n${body}\n`), 'broken', text);
});

test('a long refusal keeps its start', async () => {
  const long = '"$(yes é | head -n 20000)"';
  const result = await makeGateProject().script(`${LIB} strict\nrefuse Measured${long} ${long} ${long} ${long}\n`);
  expectEnding(result, 'refused', 'more bytes left out');
  expect(result.output).toMatch(/^Measuredé/);
});

test('facts are read as text, and a reader may stop early', async () => {
  const body = `field with.text; echo
is with.text "$(field with.text)" && echo is
is with.text '*' || echo is not
lists with.rows b && echo lists
lists with.rows '?' || lists task.id '' || echo lists not
present with.empty || present task.id || echo absent
verification_is_green || echo unverified
rows artifact.body | head -n 1
pass "[$(field task.id)$(rows task.id)]"`;
  const result = await makeGateProject().script(`${LIB} strict\n${body}\n`, {
    artifact: 'row\n'.repeat(100_000),
    args: ['--with', `text=${HOSTILE}`, 'rows=a\nb\nc\n', 'empty='],
  });
  const lines = [HOSTILE, 'is', 'is not', 'lists', 'lists not', 'absent', 'unverified', 'row', '[]'];
  expect(result).toEqual({ ending: 'passed', output: lines.join('\n') });
});

describe('confined', () => {
  test('passes arguments whole, runs where the gate stands and keeps the status', async () => {
    const project = makeGateProject({ files: { 'a földer/inside.txt': '' } });
    const body = `confined printf '<%s>' "$(field with.text)" '' $'a\\nb'
cd 'a földer'; confined ls
confined sh -c 'exit 7' || echo "$? $CONFINED_STATUS"`;
    const result = await project.script(`${LIB}\n${body}\n`, { args: ['--with', `text=${HOSTILE}`] });
    expect(result).toEqual({ ending: 'passed', output: `<${HOSTILE}><><a\nb>inside.txt\n1 7` });
  });

  test("gives project code the allowed variables, and none of the gate's", async () => {
    const project = makeGateProject();
    project.env.API_KEY = 'made-up';
    const { output } = await project.script(`${LIB}\necho "gate has $API_KEY"\nexport MINE=1\nconfined env\n`);
    expect(output).toContain('gate has made-up');
    expect(output).toMatch(/^SCRATCH=/m);
    expect(output).not.toMatch(/^(API_KEY|MINE|DF_(?!PROCESS_TREE)\w+)=/m);
  });

  test('fails when setup did', async () => {
    const project = makeGateProject({ line: { setup: 'echo no registry; exit 3' } });
    expectEnding(await project.script(`${LIB}\nconfined true\n`), 'refused', 'setup exited 3:\nno registry');
  });

  test.each([
    ['printing it', 'confined echo good; echo good'],
    ['project code that writes the file', `confined sh -c 'echo good >"$0"' "$DF_OUTCOME"`],
  ])('no outcome is named by %s', async (_, body) => {
    const project = makeGateProject({ line: { sandbox: 'none' } });
    expectEnding(await project.script(`${TWO}\n${LIB}\n${body}\n`), 'broken', 'named no outcome');
  });
});

test('a gate started without the engine says how to run it', async () => {
  const env = { DF_GATES: join(ROOT, 'gates'), DF_SCRATCH: '' };
  const result = await execa('bash', [join(ROOT, 'gates/route-task.sh')], { env, reject: false });
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('dark-factory gate NAME') });
});

test.each(['[ "$(field change.linez)" -gt 5 ] && refuse big; pass', 'is earlier.audit.verdit X && refuse no; pass'])(
  'a misspelt fact breaks the gate instead of reading as "no": %s',
  async (body) => {
    const result = await makeGateProject().script(`. "$DF_GATES/gate-lib.sh"\n${body}`);
    expectEnding(result, 'broken', 'There is no fact called');
  },
);
