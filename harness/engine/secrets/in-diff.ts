import { createReadStream } from 'node:fs';
import { git, records } from '../../system/git.ts';
import { largeFilesBehind } from '../../system/lfs.ts';
import { mask } from '../../system/mask.ts';
import type { Repository } from '../../system/repository.ts';
import { secretsIn } from '../../system/secrets/find.ts';
import { type Located, searchFile } from '../../system/secrets/in-bytes.ts';
import { secretsInBlobs } from '../../system/secrets/in-objects.ts';
import type { Site } from '../line/site.ts';
import { keepLineSecrets } from './of-line.ts';

/** A file or a symbolic link: not a submodule, and not the missing side of an added or removed path. */
const isBlob = (mode: string) => /^1[02]0/.test(mode);

/** Each secret that the change adds, as "path:line (kind)". Never its value. */
export async function secretsAdded(site: Site, fork: string, commit: string): Promise<string[]> {
  if (fork === commit) return [];
  keepLineSecrets(site);
  const raw = await git(site.repository.root, ['diff-tree', '-r', '-z', '--no-renames', fork, commit]);
  const changes = [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)].map(
    ([, was = '', is = '', before = '', after = '', path = '']) => ({
      path,
      before: isBlob(was) ? [before] : [],
      after: isBlob(is) && after !== before ? [after] : [],
    }),
  );
  const found = await secretsInContent(
    site.repository,
    changes.flatMap(({ after }) => after),
    site.signal,
  );
  const suspects = changes.flatMap(({ path, after }) =>
    after.flatMap((blob) => [
      ...secretsIn(path).map(({ kind, value }) => ({ path, line: 1, kind: `${kind}, in the file's name`, value })),
      ...(found.get(blob) ?? []).map((secret) => ({ path, ...secret })),
    ]),
  );
  if (suspects.length === 0) return [];

  const fresh = await notInBase(
    site,
    fork,
    suspects.map(({ value }) => value),
    changes.flatMap(({ before }) => before),
  );
  const places = new Map<string, string>();
  for (const { path, line, kind, value } of suspects) {
    const place = `${path}:${line}`;
    if (fresh.has(value) && !places.has(place)) places.set(place, `${shown(path)}:${line} (${kind})`);
  }
  return [...places.values()];
}

/** A large file is published with its pointer, so it is searched too. */
async function secretsInContent(repository: Repository, blobs: string[], signal: AbortSignal) {
  const found = await secretsInBlobs(repository, blobs, signal);
  for (const [blob, file] of await largeFilesBehind(repository, blobs)) {
    const secrets = found.get(blob) ?? [];
    const search = searchFile((secret) => secrets.push(secret));
    for await (const piece of createReadStream(file, { signal, highWaterMark: 1 << 20 })) search(piece, false);
    search(Buffer.alloc(0), true);
    found.set(blob, secrets);
  }
  return found;
}

const shown = (path: string) => mask(/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);

/** The files that the change replaced settle most cases, and spare a search of the whole base. */
async function notInBase({ repository, signal }: Site, fork: string, values: string[], replaced: string[]) {
  const fresh = new Set(values);
  function strikeOut(found: Map<string, Located[]>) {
    for (const secrets of found.values()) for (const { value } of secrets) fresh.delete(value);
  }
  strikeOut(await secretsInContent(repository, replaced, signal));
  if (fresh.size === 0) return fresh;
  const listing = await git(repository.root, ['ls-tree', '-r', '-z', fork]);
  for (const { value } of secretsIn(listing)) fresh.delete(value);
  const blobs = records(listing).flatMap((entry) => entry.match(/^\d+ blob (\w+)/)?.[1] ?? []);
  strikeOut(await secretsInBlobs(repository, blobs, signal));
  return fresh;
}
