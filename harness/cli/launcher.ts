#!/usr/bin/env node
// The installed program. It loads the bundle with the bytecode that the build compiled, which Node 20 cannot do itself.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytecodeFile, compile } from './bytecode.ts';

const loaded = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const module = { exports: {} };
  loaded.set(name, module);
  const file = join(import.meta.dirname, name);
  const bytecode = existsSync(bytecodeFile(file)) ? readFileSync(bytecodeFile(file)) : undefined;
  compile(file, bytecode).runInThisContext()(module.exports, load, module, import.meta.dirname);
  return module.exports;
}

load('./main.js');
