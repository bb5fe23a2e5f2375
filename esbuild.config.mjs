import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { 'dark-factory': 'harness/cli/main.ts', skeptic: 'skeptic/server.ts' },
  outdir: 'dist',
  bundle: true,
  // Each verb loads only its own chunks, which keeps start-up short.
  splitting: true,
  minifySyntax: true,
  minifyWhitespace: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // Bundled CommonJS libraries still `require` Node's built-ins.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
chmodSync('dist/dark-factory.js', 0o755);
