// What the engine and the loop's process say to each other, beyond plain MCP.
import * as z from 'zod';
import type { Observer } from '../model-server/model.ts';

/** The key in a tool call's `_meta` by which the engine makes itself known. No other client is asked anything. */
export const FROM_ENGINE = 'dark-factory/engine';

/** Sent to the engine before each request to the model. */
export const mayGoOnRequest = z.object({ method: z.literal('dark-factory/may-go-on') });
export const mayGoOnResult = z.object({ mayGoOn: z.boolean() });

/** What the loop's process tells its caller as it goes, as the data of MCP log messages. */
export type Report = { notice: string } | { usage: Parameters<Observer['meter']>[0] };

/** The step's deadline ends a call; the SDK's own would end it after a minute. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1;
