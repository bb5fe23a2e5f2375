import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findOnPath } from '../../../harness/system/path.ts';
import { runProcess } from '../../../harness/system/process.ts';
import { hasSandbox } from '../../support/sandbox.ts';
import { scratch } from '../support.ts';

// Only a kernel built with overlay indexes says this, so a script in front of bwrap does, three times.
const BUSY = "bwrap: Can't make overlay mount on /a with options upperdir=/b: Device or resource busy";

test.skipIf(!hasSandbox)('a command waits for an overlay that is still being taken down, and runs once', async () => {
  const cwd = fs.realpathSync(scratch());
  const script = `#!/bin/sh
    printf . >>tries
    [ "$(cat tries)" != .... ] || exec '${findOnPath('bwrap')}' "$@"
    echo "${BUSY}" >&2; exit 1`;
  fs.writeFileSync(join(cwd, 'bwrap'), script, { mode: 0o755 });
  vi.stubEnv('PATH', `${cwd}:${process.env.PATH}`);
  onTestFinished(() => vi.unstubAllEnvs());
  const ending = await runProcess({
    command: ['sh', '-c', 'echo ran >>runs; cat runs'],
    cwd,
    env: { PATH: process.env.PATH },
    log: join(cwd, 'log'),
    signal: new AbortController().signal,
    confinement: { hidden: [], readable: [], writable: [cwd], sockets: [], network: true },
  });
  expect([ending.output, fs.readFileSync(join(cwd, 'tries'), 'utf8')]).toEqual(['ran', '....']);
});
