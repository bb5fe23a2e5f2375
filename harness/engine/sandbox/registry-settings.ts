import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../../agents/home/real-home.ts';
import { writeWhole } from '../../system/files.ts';
import { MECHANISM } from '../../system/sandbox/confinement.ts';
import { realPath } from '../../system/sandbox/paths.ts';
import { sha256 } from '../../system/text.ts';
import { perConfig } from './per-config.ts';
import type { Place } from './policy.ts';
import { loginFiles, settingsFiles } from './toolchains.ts';

export interface RegistrySettings {
  /** The settings files that the user has. */
  files: string[];
  /** For each file that holds a login, a copy without it. */
  standIns: Record<string, string>;
  /** What the tools are pointed at. */
  readable: string[];
  /** What to link to from each place among the caches. */
  links: Record<string, string>;
  env: Record<string, string>;
}

const usualFiles = perConfig(({ repository }: Place) => ({
  settings: settingsFiles(repository.root),
  logins: loginFiles(),
}));

/** The user's mirrors, proxies and certificates, with only the logins that `isOpen` allows. */
export function registrySettings(site: Place, isOpen: (path: string) => boolean): RegistrySettings {
  const settings: RegistrySettings = { files: [], standIns: {}, readable: [], links: {}, env: {} };
  for (const { real, scrub, variable, place } of usualFiles(site).settings) {
    const path = realPath(real);
    const bytes = path && readIfThere(path);
    if (!path || !bytes) continue;
    settings.files.push(path);
    // Latin-1 keeps every byte as it is. UTF-16 would slip past the patterns, so it is decoded.
    const text = bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'latin1').replace(/^\ufeff/, '');
    const scrubbed = isOpen(path) ? text : scrub(text);
    const copy = scrubbed === text ? undefined : join(site.line.caches, 'settings', sha256(scrubbed));
    if (copy && !existsSync(copy)) writeWhole(copy, Buffer.from(scrubbed, 'latin1'));
    if (copy) settings.standIns[path] = copy;
    const shown = copy && MECHANISM !== 'bubblewrap' ? copy : path;
    if (shown === copy) settings.readable.push(copy);
    if (variable) settings.env[variable] = shown;
    if (place) settings.links[place] = shown;
  }
  for (const { real, place } of usualFiles(site).logins) {
    const path = realPath(real);
    if (path && isOpen(path)) settings.links[place] = path;
  }
  return settings;
}
