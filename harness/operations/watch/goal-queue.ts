import { setImmediate as breathe } from 'node:timers/promises';
import { splitFrontMatter } from '../../artifacts/front-matter.ts';
import { MalformedError } from '../../artifacts/malformed.ts';
import { nearMiss } from '../../artifacts/near-miss.ts';
import { lineStamp } from '../../engine/line/current.ts';
import type { Line } from '../../engine/line/folders.ts';
import type { Run } from '../../engine/run.ts';
import { isRequestId } from '../../engine/steps/request-id.ts';
import type { Drop } from '../../system/drop-folder.ts';
import { describeError } from '../../system/errors.ts';
import type { Surface } from '../operation.ts';
import { beginRun } from '../start/begin.ts';
import type { Order } from '../start/order.ts';
import { type Plan, planRun } from '../start/plan.ts';
import { makeRoomFor } from '../start/room.ts';
import { BackOff } from './back-off.ts';
import { identify, type TakenGoals } from './taken-goals.ts';

/** A goal that is still being written holds up those behind it for this long. */
const PATIENCE_MS = 30_000;
const LONGEST_RETRY_MS = 30_000;

interface Ready {
  drop: Drop;
  plan: Plan;
}

function orderIn(text: string): Order {
  if (!text.trim()) throw new MalformedError('It is empty. Say what to build in it.');
  const { data, body } = splitFrontMatter(text);
  if (isRequestId(String(data?.request)))
    throw new MalformedError('It answers a request, and this folder is for goals. Move it to where the request says.');
  const stray = Object.keys(data ?? {}).find((key) => nearMiss(key, ['workflow']));
  if (stray) throw new MalformedError(`Its front matter has "${stray}". Did you mean "workflow"?`);
  if (data?.workflow === undefined) return { goal: text };
  if (typeof data.workflow !== 'string')
    throw new MalformedError('Its "workflow" must be one name, such as piv-hotfix.');
  return { goal: body, workflow: data.workflow };
}

/** Starts the goals in the inbox, one at a time and in the order in which they came. */
export class GoalQueue {
  /** Why each drop was refused. Undefined where only a change to the drop itself can mend that. */
  readonly #refused = new WeakMap<Drop, string | undefined>();
  readonly #retry = new BackOff(LONGEST_RETRY_MS);
  /** A failure to make a run, such as a full disk, would befall every goal. */
  readonly #pause = new BackOff(LONGEST_RETRY_MS * 10);
  #lineStamp = '';

  constructor(
    readonly line: Line,
    readonly surface: Surface,
    readonly taken: TakenGoals,
  ) {}

  async startNext(): Promise<Run | undefined> {
    const stamp = lineStamp(this.line);
    if (stamp !== this.#lineStamp) for (const backOff of [this.#retry, this.#pause]) backOff.reset();
    this.#lineStamp = stamp;
    const ready = this.#pause.isOver ? await this.#firstReady() : undefined;
    if (!ready || this.surface.signal.aborted) return undefined;
    const { drop, plan } = ready;
    // It may have been edited or taken back while it was being checked.
    if (this.taken.inbox.read(drop.path, this.surface.notice) !== drop) return undefined;
    try {
      makeRoomFor(plan);
      const run = await beginRun({ ...plan, drop: identify(drop) }, this.surface);
      this.taken.note(run.state.start);
      this.#pause.reset();
      return run;
    } catch (error) {
      this.#pause.fail();
      this.#refuse(drop, describeError(error));
      return undefined;
    }
  }

  async #firstReady(): Promise<Ready | undefined> {
    const refused: Drop[] = [];
    let fresh: Ready | undefined;
    for (const path of this.taken.inbox.list()) {
      if (this.surface.signal.aborted) return undefined;
      const drop = this.taken.has(path) ? undefined : this.taken.inbox.read(path, this.surface.notice);
      if (drop && !('text' in drop) && Date.now() - drop.arrivedAt < PATIENCE_MS) break;
      if (!drop || !('text' in drop)) continue;
      if (!this.#refused.has(drop)) fresh = await this.#check(drop);
      if (fresh) break;
      if (this.#refused.get(drop)) refused.push(drop);
    }
    // Whatever let a later goal through may have mended an earlier one.
    if (refused.length === 0 || !(fresh || this.#retry.isOver)) return fresh;
    return (await this.#firstMended(refused)) ?? fresh;
  }

  /** One try speaks for all the drops that were refused for the same reason. */
  async #firstMended(refused: Drop[]): Promise<Ready | undefined> {
    const stillHolds = new Set<string | undefined>();
    for (const drop of refused) {
      if (this.surface.signal.aborted) return undefined;
      if (stillHolds.has(this.#refused.get(drop))) continue;
      const ready = await this.#check(drop);
      if (ready) {
        this.#retry.reset();
        return ready;
      }
      stillHolds.add(this.#refused.get(drop));
    }
    this.#retry.fail();
    return undefined;
  }

  async #check(drop: Drop): Promise<Ready | undefined> {
    try {
      return { drop, plan: await planRun(this.line, orderIn(drop.text), this.surface.cwd) };
    } catch (error) {
      if (error instanceof MalformedError) this.#refuse(drop, error.message, false);
      else this.#refuse(drop, describeError(error));
      // A refusal can come with no wait at all, and thousands in a row must not keep answers waiting.
      await breathe();
      return undefined;
    }
  }

  #refuse(drop: Drop, why: string, mayMend = true): void {
    if (this.surface.signal.aborted) return;
    this.#refused.set(drop, mayMend ? why : undefined);
    this.taken.inbox.refuse(drop.path, why, this.surface.notice);
  }
}
