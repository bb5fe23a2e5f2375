import { type Dirent, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { parseObject } from '../home/real-home.ts';
import { follow } from '../process/follow.ts';
import type { Preset, Reading } from './preset.ts';
import { soundReading } from './sound-reading.ts';

const MOST_JOURNALS = 64;
const MOST_FOLDERS = 256;

/** Returns a function that yields what a CLI has printed or journalled since it was last called. */
export function readingsOf(preset: Preset, log: string, home: string): () => Generator<Reading | undefined> {
  const output = follow(join(realpathSync(dirname(log)), basename(log)));
  const journals = new Map<string, ReturnType<typeof follow>>();
  const { journal } = preset;

  function* journalled() {
    if (!journal) return;
    for (const path of journalsIn(join(home, journal.folder))) {
      if (!journals.has(path) && journals.size < MOST_JOURNALS) journals.set(path, follow(path));
    }
    for (const [name, lines] of journals) {
      for (const line of lines()) {
        const entry = parseObject<never>(line);
        if (entry) yield soundReading(() => journal.read(entry, name));
      }
    }
  }

  return function* () {
    yield* journalled();
    for (const line of output()) {
      const event = parseObject<never>(line);
      yield event ? soundReading(() => preset.read(event)) : preset.readText?.(stripVTControlCharacters(line));
    }
  };
}

/** The folder is the agent's, so the search is bounded and enters no link. */
function journalsIn(top: string): string[] {
  const [folders, found] = [[top], [] as string[]];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (entry.isDirectory() && folders.length < MOST_FOLDERS) folders.push(join(folder, entry.name));
      else if (entry.name.endsWith('.jsonl')) found.push(join(folder, entry.name));
    }
  }
  return found;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
