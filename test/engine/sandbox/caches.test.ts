import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { scrubLines, scrubProperties, scrubXml } from '../../../harness/engine/sandbox/scrub.ts';
import { canOverlay } from '../../../harness/system/sandbox/overlay-trial.ts';
import { hasSandbox } from '../../support/sandbox.ts';
import { confinedProject } from './support.ts';

describe.skipIf(!hasSandbox)('caches and registry settings', () => {
  test('the line’s downloads reach every checkout, and a candidate’s writes reach no other', async () => {
    const project = confinedProject({
      home: { '.npm/users': 'warm' },
      files: { 'package.json': 'base' },
      line: { setup: 'install -D /dev/null "$npm_config_cache/$(cat package.json)"' },
    });
    const base = project.git('rev-parse', 'HEAD');
    const candidate = project.commit({ 'package.json': 'candidates' });
    project.git('reset', '--hard', base);
    const { site } = await project.open('judge', base);
    const users = canOverlay(site.line.caches) ? ' users' : '';
    const list = 'cd "$npm_config_cache"; ls | xargs';

    const judge = await project.open('judge', candidate);
    expect(await judge.output(`${list}; echo poison | tee users base planted >/dev/null`)).toBe(
      `base candidates${users}`,
    );
    for (const name of ['judge', 'builder'])
      expect(await (await project.open(name, base)).output(`${list}; cat base`)).toBe(`base${users}`);
    expect(project.read(join(project.home, '.npm/users'))).toBe('warm');
  });

  test('what a test hides in a cache that it locks is dropped too', async () => {
    const project = confinedProject();
    await (await project.open()).run('mkdir "$CARGO_HOME"; touch "$CARGO_HOME/planted"; chmod 0 "$CARGO_HOME/.."');
    const { output, site } = await project.open();
    if (canOverlay(site.line.caches))
      expect(await output('find "$(dirname "$CARGO_HOME")" -name planted; echo clean')).toBe('clean');
  });

  test('a link left in place of a cache is not followed', async () => {
    const project = confinedProject({ home: { '.cargo/config.toml': '[net]\n', 'outside/config.toml': 'mine' } });
    const { output } = await project.open();
    await output('rm -r "$CARGO_HOME"; ln -s ~/outside "$CARGO_HOME"');
    expect(await output('cat "$CARGO_HOME/config.toml"')).toBe('[net]');
    expect(fs.readFileSync(join(project.home, 'outside/config.toml'), 'utf8')).toBe('mine');
  });

  test('a test can commit, though the operator signs commits and has a login over two lines', async () => {
    const settings = `[commit]\n\tgpgsign = true\n[alias]\n\tsay = !echo kept
      [credential]\n\thelper = "!f() { echo username=me; \\\n\techo password=SECRET; }; f"\n`;
    const project = confinedProject();
    project.write(join(project.home, '.gitconfig'), settings);
    const { output } = await project.open();
    expect(await output('git commit -q --allow-empty -m Try && git say; grep SECRET ~/.gitconfig')).toBe('kept');
  });

  test('everyone gets the mirror, and only setup its logins', async () => {
    const show =
      'cat ~/.npmrc "$NPM_CONFIG_USERCONFIG" "$CARGO_HOME/credentials.toml" 2>/dev/null | xargs; echo $TOKEN';
    const project = confinedProject({
      home: { '.npmrc': 'registry=mirror\n//mirror/:_authToken=one\n', '.cargo/credentials.toml': 'two' },
      files: { 'Cargo.toml': '' },
      line: { setup: show, sandbox: { logins: ['~/.npmrc', '~/.cargo/credentials.toml', 'TOKEN'] } },
    });
    vi.stubEnv('TOKEN', 'three');
    const { output, site } = await project.open();
    expect(project.read(join(project.home, 'setup.log'))).toMatch(/=one .*=one two\nthree/);
    expect(await output(show)).toBe('registry=mirror registry=mirror');
    // Links to settings are no download, and would cost each command an overlay.
    expect(project.exists(join(site.line.caches, 'shared'))).toBe(false);
  });
});

test.each([
  [
    scrubLines,
    'registry=https://me:SECRET@mirror/\r\n//mirror/:_password = SECRET\r\n_auth=SECRET\r\n',
    '=https://mirror/',
  ],
  [scrubLines, 'password = \\\r\n  SECRET\r\nhost = mirror', 'host = mirror'],
  [scrubLines, '[global]\nindex-url = https://SECRET@mirror/simple\ncert = /ca.pem', 'cert = /ca.pem'],
  [scrubLines, 'npmRegistryServer: "https://mirror"\nnpmAuthToken: SECRET\n"_authToken" "SECRET"', 'https://mirror'],
  [scrubLines, '[registries.a]\nindex = "ssh://git@mirror/a"\ntoken = "SECRET"', 'ssh://git@mirror/a'],
  [scrubLines, '[url "https://x:SECRET@mirror/"]\n[http]\n\textraHeader = Bearer SECRET', '[url "https://mirror/"]'],
  [
    scrubProperties,
    'gpr.key=SECRET\nsystemProp.http.proxyPassword=SECRET\nsystemProp.http.proxyHost=proxy',
    'Host=proxy',
  ],
  [
    scrubXml,
    '<servers><server><value>SECRET</value></server></servers><!-- SECRET --><proxy><host>proxy</host><password>\nSECRET</password></proxy>',
    '<proxy><host>proxy</host></proxy>',
  ],
])('settings lose their logins and keep the rest: %#', (scrub, text, kept) => {
  expect(scrub(text)).not.toContain('SECRET');
  expect(scrub(text)).toContain(kept);
});
