import { messageOf } from '../../system/errors.ts';
import type { Probe } from '../probe.ts';
import type { ModelServerAgent } from './settings.ts';

const TIMEOUT_MS = 10_000;

export async function probeServer({ url, key_env }: ModelServerAgent): Promise<Probe> {
  const headers = key_env ? { authorization: `Bearer ${process.env[key_env]}` } : undefined;
  try {
    const { ok, status } = await fetch(`${url.replace(/\/$/, '')}/models`, {
      headers,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { ok, detail: ok ? `${url} answers` : `${url}/models answered ${status}. Check "url" and "key_env".` };
  } catch (error) {
    return {
      ok: false,
      detail: `${url} cannot be reached (${messageOf((error as Error).cause ?? error)}). Start its server.`,
    };
  }
}
