import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { projectIn } from '../../system/repository.ts';
import { settingsIn } from '../../system/secrets/credentials.ts';
import { shapesIn } from '../../system/secrets/find.ts';
import { wideEncodingOf } from '../../system/secrets/in-bytes.ts';
import { keep, keepSetting } from '../../system/secrets/known.ts';
import type { Site } from '../line/site.ts';

const LARGEST_SETTINGS_FILE = 256 * 1024;
/** A copied folder may be a whole data set, or a tree of dependencies. */
const SETTINGS_FILE = /^\.env|^\.\w+rc$|secret|credential|token|password|\.(env|pem|key|ini|properties|tfvars)$/i;
const SMALL_FOLDER = 20;
const DEEPEST = 3;

const lastRead = new Map<string, number>();

/** Learns the secrets that the line hands out: those in its `copy` files, and its model servers' keys. */
export function keepLineSecrets({ config, repository }: Pick<Site, 'config' | 'repository'>): void {
  for (const agent of Object.values(config.agents)) {
    if ('key_env' in agent && agent.key_env) keep(`the value of $${agent.key_env}`, process.env[agent.key_env] ?? '');
  }
  for (const path of config.copy) keepCopied(projectIn(repository), path, 0);
}

function keepCopied(root: string, path: string, depth: number): void {
  const full = join(root, path);
  const stats = statSync(full, { throwIfNoEntry: false });
  if (stats?.isDirectory() && depth < DEEPEST && basename(path) !== 'node_modules') {
    const entries = readdirSync(full, { withFileTypes: true });
    for (const entry of entries) {
      const isLikely = SETTINGS_FILE.test(entry.name) || entries.length <= SMALL_FOLDER;
      if (isLikely) keepCopied(root, join(path, entry.name), depth + 1);
    }
  }
  if (!stats?.isFile() || stats.size > LARGEST_SETTINGS_FILE || lastRead.get(full) === stats.ctimeMs) return;
  lastRead.set(full, stats.ctimeMs);
  const bytes = readFileSync(full);
  const text = new TextDecoder(wideEncodingOf(bytes)).decode(bytes).trim();
  if (text.includes('\0')) return;
  for (const [name, value] of settingsIn(text)) keepSetting(`the value of ${name} in ${path}`, name, value);
  for (const { kind, value } of shapesIn(text)) keep(`${kind} from ${path}`, value);
  // A file such as master.key holds nothing but the value.
  const name = extname(path) === '.txt' ? basename(path, '.txt') : basename(path);
  if (/^[^\s=:]+=*$/.test(text)) keepSetting(`the content of ${path}`, name, text);
}
