import type { Message } from '../engine/mail.ts';
import { obeyMail } from '../engine/obey-mail.ts';
import type { RunRecord } from '../engine/runs.ts';
import { tidyUp } from '../engine/tidy-up.ts';
import { expectStops } from './notify.ts';
import type { Surface } from './operation.ts';
import { send } from './send.ts';
import { standingOf } from './standing.ts';

/** Pauses or aborts a run without taking it a step further. */
export const halt = (record: RunRecord, message: Message, surface: Surface) =>
  send(record, message, surface, async (run) => {
    expectStops(run);
    obeyMail(run);
    await tidyUp(run);
    return standingOf(run);
  });
