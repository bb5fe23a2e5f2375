import { existsSync } from 'node:fs';
import type { Site } from '../engine/line/site.ts';
import { openingsOf } from '../engine/sandbox/openings.ts';
import { requireSandbox, UNCONFINED } from '../engine/sandbox/require.ts';
import { messageOf } from '../system/errors.ts';
import { MECHANISM } from '../system/sandbox/confinement.ts';
import { canOverlay } from '../system/sandbox/overlay-trial.ts';

type Remark = { status: 'ok' | 'note' | 'fail'; detail: string };

/** How the self-test went, and what weakens the sandbox on this line and machine. */
export async function examineSandbox({ line, config }: Pick<Site, 'line' | 'config'>): Promise<Remark[]> {
  if (config.sandbox === 'none') return [{ status: 'note', detail: UNCONFINED }];
  try {
    await requireSandbox({ line, config });
  } catch (error) {
    return [{ status: 'fail', detail: messageOf(error) }];
  }
  const { readable, logins, sockets } = openingsOf(line, config.sandbox);
  const missing = [...readable, ...logins, ...sockets].filter((path) => !existsSync(path));
  const notes = [
    sockets.length > 0 && `each open socket is a way out, and is stamped on receipts: ${sockets.join(', ')}`,
    missing.length > 0 && `named in line.yaml, but not there, and so not opened: ${missing.join(', ')}`,
    !canOverlay(line.caches) &&
      'it has no overlays (bubblewrap 0.11, Linux 5.11), so checkouts download what your own caches already hold',
  ];
  return [
    { status: 'ok', detail: `${MECHANISM} stopped a forbidden read and write` },
    ...notes.flatMap((detail): Remark[] => (detail ? [{ status: 'note', detail }] : [])),
  ];
}
