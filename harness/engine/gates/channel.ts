import type { Duplex } from 'node:stream';

/** Something that a script asks the engine to do. If it gives a number, that is the status that the script sees. */
export type Service = (argument: string) => Promise<unknown>;

/**
 * Answers gate-lib's `engine` function: a request is a name and an argument, each ended by NUL, and the reply is a
 * status on a line. A service that throws closes the channel, and `settled` then rethrows.
 */
export function serveChannel(services: Record<string, Service>) {
  let queue = Promise.resolve();
  let failure: { error: unknown } | undefined;

  function serve(channel: Duplex): void {
    let pending = '';
    async function answer(name: string, argument: string): Promise<void> {
      try {
        const status = Object.hasOwn(services, name) ? ((await services[name]?.(argument)) ?? 0) : 'unknown';
        channel.write(`${status}\n`);
      } catch (error) {
        failure ??= { error };
        channel.destroy();
      }
    }
    channel.on('error', () => undefined);
    channel.on('data', (chunk: Buffer) => {
      const parts = (pending + chunk.toString('latin1')).split('\0');
      while (parts.length > 2) {
        const [name = '', argument = ''] = parts.splice(0, 2);
        queue = queue.then(() => answer(name, Buffer.from(argument, 'latin1').toString()));
      }
      pending = parts.join('\0');
    });
  }

  async function settled(): Promise<void> {
    await queue;
    if (failure) throw failure.error;
  }

  return { serve, settled };
}
