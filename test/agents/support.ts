import { chmodSync, existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { callAgent } from '../../harness/agents/agent.ts';
import { RELOCATIONS } from '../../harness/agents/home/real-home.ts';
import { PRESETS } from '../../harness/agents/presets/index.ts';
import { readText, remove, writeWhole } from '../../harness/system/files.ts';
import { shellWord } from '../../harness/system/text.ts';

export const writeProgram = (project, path, script) =>
  chmodSync(project.write(path, `#!/usr/bin/env bash\n${script}\n`), 0o755);

/** A shell line that prints each event as a line of JSON. */
export const prints = (...events) => events.map((event) => `echo ${shellWord(JSON.stringify(event))}\n`).join('');

/** Calls agents in this process, as a user whose home is a new folder. */
export function makeUser() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'dark-factory-test-')));
  const PATH = `${home}/bin:${dirname(process.execPath)}:/usr/bin:/bin`;
  for (const name of [...Object.keys(RELOCATIONS), 'GEMINI_CLI_HOME']) vi.stubEnv(name, undefined);
  for (const { withKey, withLogin } of Object.values(PRESETS))
    for (const name of [...withKey, ...withLogin]) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home);
  vi.stubEnv('PATH', PATH);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    remove(home);
  });
  function write(path, text) {
    writeWhole(join(home, path), text);
    return join(home, path);
  }

  async function call(agent, { env, ...more } = {}) {
    const folder = () => mkdtempSync(join(home, 'call-'));
    const [own, notices, reports] = [folder(), [], []];
    const given = {
      ...{ workspace: folder(), scratch: folder(), inputs: folder(), shared: join(home, 'shared') },
      ...{ out: join(folder(), 'answer.md'), log: join(own, 'log'), prompt: join(own, 'prompt') },
      signal: new AbortController().signal,
      usdLeft: 5,
      notice: (text) => notices.push(text),
      meter: (totals) => reports.push(totals),
      ...more,
    };
    writeWhole(given.prompt, 'The prompt');
    given.env = { PATH, HOME: home, USERS: home, DF_OUT: given.out, ...env };
    const result = await callAgent({ env: [], ...agent }, given);
    const answer = existsSync(given.out) ? readText(given.out).trim() : undefined;
    return { ...result, answer, notices, usage: reports.at(-1) };
  }
  return {
    home,
    write,
    call,
    read: (path) => readText(join(home, path)),
    has: (path) => existsSync(join(home, path)),
    run: (run, { options, ...agent } = {}) => call({ use: 'command', run, ...agent }, options),
    install: (program, script) => writeProgram({ write }, `bin/${program}`, script),
  };
}

/** Shell that waits for a file in the user's real home, which scripts have as $USERS. */
export const awaits = (name) => `until [ -e "$USERS/${name}" ]; do sleep 0.05; done`;
