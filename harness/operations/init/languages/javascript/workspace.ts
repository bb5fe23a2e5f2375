import picomatch from 'picomatch';
import { parse } from 'yaml';
import * as z from 'zod';
import type { RepoFiles } from '../../repo-files.ts';
import { type Manifest, readManifest } from './manifest.ts';

const GLOBS = z.array(z.string());
const MEMBERS = z.union([GLOBS, z.object({ packages: GLOBS }).transform(({ packages }) => packages)]).catch([]);

/** The workspace above a package that lists it as a member, and so installs its dependencies. */
export function workspaceAbove(own: RepoFiles): { files: RepoFiles; manifest: Manifest; path: string } | undefined {
  for (const { files, down, up } of own.above()) {
    const manifest = readManifest(files);
    const listed = manifest?.workspaces ?? parse(files.read('pnpm-workspace.yaml'), { logLevel: 'silent' });
    const globs = MEMBERS.parse(listed).filter((glob) => !glob.startsWith('!'));
    if (manifest && picomatch(globs.map((glob) => glob.replace(/\/$/, '')))(down)) return { files, manifest, path: up };
  }
  return undefined;
}
