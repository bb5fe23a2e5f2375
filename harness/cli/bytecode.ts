import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** Bytecode suits only the Node that compiled it. Under any other, the source is compiled as usual. */
export const bytecodeFile = (file: string) => `${file}.${process.version}-${process.platform}-${process.arch}`;

/** A script that evaluates to a CommonJS file's wrapper function. */
export const compile = (filename: string, cachedData?: Buffer) =>
  new Script(`(function(exports,require,module,__dirname){${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });
