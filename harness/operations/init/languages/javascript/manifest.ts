import { z } from 'zod';
import type { RepoFiles } from '../../repo-files.ts';

const strings = z.record(z.string(), z.string()).catch({});
const optionalText = z.string().optional().catch(undefined);

const manifestSchema = z.object({
  name: optionalText,
  main: optionalText,
  exports: z.unknown().optional(),
  workspaces: z.unknown().optional(),
  packageManager: optionalText,
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  optionalDependencies: strings,
  peerDependencies: strings,
});

export type Manifest = z.infer<typeof manifestSchema>;

/** Undefined when package.json is missing or is not a JSON object. */
export function readManifest(files: RepoFiles): Manifest | undefined {
  try {
    return manifestSchema.parse(JSON.parse(files.read('package.json')));
  } catch {
    return undefined;
  }
}

export function dependencyNames(manifest: Manifest): string[] {
  const { dependencies, devDependencies, optionalDependencies, peerDependencies } = manifest;
  return [dependencies, devDependencies, optionalDependencies, peerDependencies].flatMap(Object.keys);
}
