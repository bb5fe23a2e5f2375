import { spawnSync } from 'node:child_process';

const TRIAL = '--unshare-user-try --unshare-pid --ro-bind / / --dev /dev --proc /proc true'.split(' ');

/** Whether bubblewrap works here. A test that needs it is marked `test.skipIf(!hasSandbox)`. */
export const hasSandbox = spawnSync('bwrap', TRIAL, { stdio: 'ignore' }).status === 0;
