import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finishLog, maskUnfinishedLogs, openLog } from '../../harness/system/log-file.ts';
import { runProcess } from '../../harness/system/process.ts';
import { githubToken } from '../support/secrets.ts';
import { scratch } from './support.ts';

const TOKEN = githubToken();

function run(line, signal = new AbortController().signal) {
  const cwd = scratch();
  const log = join(cwd, 'log');
  const env = { PATH: process.env.PATH, NODE: process.execPath, TOKEN };
  return { log, ending: runProcess({ command: ['sh', '-c', line], cwd, env, log, signal }) };
}

test('a process that prints past the limit is stopped, and only the masked start of its log is kept', async () => {
  // The token stands across the place where the log is cut.
  const flood = `head -c ${2 ** 24 - 20} /dev/zero; echo "$TOKEN"; "$NODE" -e 'fs.ftruncateSync(1, 2 ** 32 + 1)'`;
  const { log, ending } = run(`${flood}; sleep 300`);
  expect(await ending).toMatchObject({ how: 'was stopped, as it printed more than 4 GiB', stopped: true });
  expect(fs.readFileSync(log, 'latin1').slice(2 ** 24 - 20)).toMatch(/^REDACTED_{12}\n\[The rest is left out.*\n$/);
});

test('other work goes on while a long log is masked', async () => {
  const log = join(scratch(), 'log');
  fs.writeFileSync(log, `${' '.repeat(2 ** 21)}${TOKEN}`);
  const finished = finishLog(log);
  const meanwhile = await new Promise((resolve) => setImmediate(() => resolve(fs.readFileSync(log, 'utf8').trim())));
  await finished;
  expect([meanwhile, fs.readFileSync(log, 'utf8').trim()]).toEqual([TOKEN, expect.stringMatching(/^REDACTED_+$/)]);
});

test('a log that was never finished is masked later, once', async () => {
  const folder = scratch();
  const file = openLog(join(folder, 'cut.log'));
  fs.writeSync(file, TOKEN);
  fs.closeSync(file);
  await maskUnfinishedLogs(folder);
  expect(fs.readdirSync(folder)).toEqual(['cut.log']);
  expect(fs.readFileSync(join(folder, 'cut.log'), 'utf8')).toMatch(/^REDACTED_+$/);
});
