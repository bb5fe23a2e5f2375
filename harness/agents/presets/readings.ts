import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { codeOf } from '../../system/errors.ts';
import { parseObject } from '../home/real-home.ts';
import { follow } from '../process/follow.ts';
import type { Preset, Reading } from './preset.ts';

/** Returns a function that yields what a CLI has printed or journalled since it was last called. */
export function readingsOf(preset: Preset, log: string, home: string): () => Generator<Reading | undefined> {
  const output = follow(log);
  const journals = new Map<string, ReturnType<typeof follow>>();
  const { journal } = preset;

  function* journalled() {
    const folder = journal && join(home, journal.folder);
    if (!folder || !existsSync(folder)) return;
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
      if (name.endsWith('.jsonl') && !journals.has(name)) journals.set(name, follow(join(folder, name)));
    }
    for (const [name, lines] of journals) {
      for (const line of lines()) {
        const entry = parseObject<never>(line);
        if (entry) yield journal.read(entry, name);
      }
    }
  }

  return function* () {
    try {
      yield* journalled();
    } catch (error) {
      // The CLI removed a file or folder while it was being read. The rest is read next time.
      if (codeOf(error) !== 'ENOENT') throw error;
    }
    for (const line of output()) {
      const event = parseObject<never>(line);
      yield event ? preset.read(event) : preset.readText?.(stripVTControlCharacters(line));
    }
  };
}
