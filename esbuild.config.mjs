// Start-up time decides this layout: CommonJS loads faster than modules, and with a file for each library,
// a verb parses only the libraries that it uses.
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { build } from 'esbuild';

// Every verb would otherwise load zod's messages in fifty languages.
const englishOnly = {
  name: 'zod-english-only',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

const libraries = {};
const librariesApart = {
  name: 'libraries-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[\w@]/ }, ({ path }) => {
      // canonicalize is tiny, and its default export would not survive being required.
      if (path.startsWith('node:') || path === 'canonicalize') return undefined;
      const name = `libraries/${path.match(/\w+/g).join('-')}`;
      libraries[name] = path;
      return { path: `./${name}.js`, external: true };
    }),
};

const common = {
  outdir: 'dist',
  bundle: true,
  minifySyntax: true,
  minifyWhitespace: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20.19',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  mainFields: ['module', 'main'],
  plugins: [englishOnly],
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
await build({ ...common, entryPoints: { main: './harness/cli/main.ts' }, plugins: [librariesApart] });
const programs = {
  'dark-factory': './harness/cli/launcher.ts',
  skeptic: './skeptic/server.ts',
  'tool-loop': './harness/agents/tool-loop/worker.ts',
};
await build({ ...common, entryPoints: { ...libraries, ...programs, bytecode: './harness/cli/bytecode.ts' } });
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
chmodSync('dist/dark-factory.js', 0o755);

const { bytecodeFile, compile } = await import('./dist/bytecode.js').then((module) => module.default);
for (const file of ['main', ...Object.keys(libraries)].map((name) => `dist/${name}.js`)) {
  // Every function is compiled now. The flag goes back before saving, as V8 refuses bytecode saved under other flags.
  setFlagsFromString('--no-lazy');
  const script = compile(file);
  setFlagsFromString('--lazy');
  writeFileSync(bytecodeFile(file), script.createCachedData());
}
