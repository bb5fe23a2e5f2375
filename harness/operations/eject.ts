import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readSources } from '../engine/line/files.ts';
import { findLine } from '../engine/line/folders.ts';
import { ExpectedError, UsageError } from '../system/errors.ts';
import { writeWhole } from '../system/files.ts';
import { actionFile, gateFile, protocolFile, workflowFile } from '../workflow/flow.ts';
import { suggest } from '../workflow/nearest.ts';
import { namesIn } from '../workflow/resolve.ts';
import { flag, inLine, operation } from './operation.ts';

const KINDS = [workflowFile, gateFile, protocolFile, actionFile];

export default operation({ ...inLine, name: z.string(), force: flag }, ({ line, name, force }, { cwd }) => {
  const { folder } = findLine(cwd, line);
  const { files } = readSources();
  const bare = name.replace(/\.(yaml|sh)$/, '').replace(/^(workflows|gates|personas)\//, '');
  const file = [name, ...KINDS.map((fileOf) => fileOf(bare))].find((one) => Object.hasOwn(files, one));
  if (!file) {
    const names = KINDS.flatMap((fileOf) => namesIn(files, fileOf));
    throw new UsageError(`There is no built-in workflow, gate, persona or action "${name}". ${suggest(bare, names)}`);
  }
  const path = join(folder, file);
  if (existsSync(path) && !force)
    throw new ExpectedError(`${path} already exists. Add --force to replace it with the built-in.`);
  writeWhole(path, files[file] as string);
  return { path };
});
