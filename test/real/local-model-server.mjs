import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, execaSync } from 'execa';

export function whyNoLlama(gguf) {
  if (!gguf) return 'Set DF_BENCH_GGUF to the path of a GGUF model.';
  return execaSync('llama-server', ['--version'], { reject: false }).failed ? 'Put llama-server on PATH.' : undefined;
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Slots and caching are left at their defaults. */
export const llamaArguments = (gguf, port) => ['-m', gguf, '--port', String(port), '--ctx-size', '8192', '--metrics'];

export async function withLlamaServer(gguf, work) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const server = execa('llama-server', llamaArguments(gguf, port), { reject: false, stdio: 'ignore' });
  try {
    while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
      if (server.exitCode !== null || server.signalCode) throw new Error(`llama-server could not serve ${gguf}.`);
      await sleep(200);
    }
    return await work(origin);
  } finally {
    server.kill();
    await server;
  }
}
