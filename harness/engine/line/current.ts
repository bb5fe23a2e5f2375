import { statSync } from 'node:fs';
import { join } from 'node:path';
import { stampOf } from '../../system/drops.ts';
import { type Bundle, configIn } from './bundle.ts';
import type { LineConfig } from './config.ts';
import { readSources } from './files.ts';
import { LINE_FILE, type Line } from './folders.ts';

let last: { folder: string; stamp: string; config?: LineConfig } | undefined;

/** Differs once line.yaml has been edited. */
export function lineStamp({ folder }: Line): string {
  const stats = statSync(join(folder, LINE_FILE), { throwIfNoEntry: false });
  return stats ? stampOf(stats) : '';
}

/**
 * line.yaml as it is now, for the settings that belong to the line and judge no run. While it is broken, the last
 * sound one that this process read stands in, or else the run's own.
 */
export function currentConfig(line: Line, pinned?: Bundle): LineConfig | undefined {
  const [folder, stamp] = [line.folder, lineStamp(line)];
  if (last?.folder !== folder) last = { folder, stamp: '' };
  if (last.stamp !== stamp) last = { folder, stamp, config: readIfSound(line, pinned) ?? last.config };
  return last.config ?? pinned?.config;
}

function readIfSound(line: Line, pinned?: Bundle): LineConfig | undefined {
  try {
    const { files } = readSources(line.folder);
    return files[LINE_FILE] === pinned?.files[LINE_FILE] ? pinned?.config : configIn(files).config;
  } catch {
    // Whatever next starts a run says what is wrong.
    return undefined;
  }
}
