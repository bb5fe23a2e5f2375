import { delimiter, join } from 'node:path';
import { inRealHome } from '../../agents/home/real-home.ts';
import { scrubGit, scrubLines, scrubProperties, scrubXml } from './scrub.ts';

/** A folder that a toolchain writes to, of which each checkout has its own. */
export interface Cache {
  name: string;
  /** The user's own. */
  real: string;
  /** File names and commands that show that a project needs it. */
  signs: RegExp;
}

/** A file of settings, such as a mirror's address, that may hold a login too. */
export interface SettingsFile {
  real: string;
  scrub(text: string): string;
  /** How its tool finds it from another home: by a variable, or by its place among the caches. */
  variable?: string;
  place?: string;
}

const moved = (variable: string, path: string) => process.env[variable]?.split(delimiter)[0] || inRealHome(path);
const onMac = process.platform === 'darwin';
const cargoHome = () => moved('CARGO_HOME', '.cargo');
const gradleHome = () => moved('GRADLE_USER_HOME', '.gradle');

export const caches = (): Cache[] => [
  { name: '.cache', real: inRealHome('.cache'), signs: /^/ },
  { name: '.npm', real: moved('npm_config_cache', '.npm'), signs: /package\.json|\bnp[mx]\b/ },
  { name: 'pnpm', real: moved('PNPM_HOME', '.local/share/pnpm'), signs: /\bpnpm\b/ },
  { name: 'yarn', real: inRealHome('.yarn/berry'), signs: /\byarn/ },
  { name: 'bun', real: inRealHome('.bun/install/cache'), signs: /\bbunx?\b/ },
  { name: 'go', real: moved('GOPATH', 'go'), signs: /\bgo\b/ },
  { name: '.cargo', real: cargoHome(), signs: /\b(cargo|maturin)\b/i },
  { name: '.m2', real: inRealHome('.m2'), signs: /pom\.xml|\bmvnw?\b/ },
  { name: '.gradle', real: gradleHome(), signs: /gradle/ },
  { name: 'nuget', real: moved('NUGET_PACKAGES', '.nuget/packages'), signs: /\.(sln|[cf]sproj)\b|\bdotnet\b/ },
];

/** Programs that are kept in ~/.cache, and that a project's tests count on finding there. */
export const BROWSERS = ['ms-playwright', 'Cypress', 'puppeteer'];

/** Points each toolchain at its folder in `home`. */
export function cacheVariables(home: string, isUsed: (name: string) => boolean): Record<string, string> {
  const at = (path: string) => `${home}/${path}`;
  const [pnpmStore, userHome] = [at('pnpm/store'), `-Duser.home=${home}`];
  return {
    XDG_CACHE_HOME: at('.cache'),
    // On macOS these would not follow XDG_CACHE_HOME.
    GOCACHE: at('.cache/go-build'),
    PIP_CACHE_DIR: at('.cache/pip'),
    POETRY_CACHE_DIR: at('.cache/pypoetry'),
    DENO_DIR: at('.cache/deno'),
    COREPACK_HOME: at('.cache/node/corepack'),
    UV_CACHE_DIR: at('.cache/uv'),
    // A hard link cannot cross from one mount to another.
    UV_LINK_MODE: 'copy',
    npm_config_cache: at('.npm'),
    PNPM_HOME: at('pnpm'),
    // npm warns of a setting that it does not know.
    ...(isUsed('pnpm') && { npm_config_store_dir: pnpmStore, pnpm_config_store_dir: pnpmStore }),
    YARN_GLOBAL_FOLDER: at('yarn'),
    BUN_INSTALL_CACHE_DIR: at('bun'),
    GOPATH: at('go'),
    GOMODCACHE: at('go/pkg/mod'),
    CARGO_HOME: at('.cargo'),
    MAVEN_USER_HOME: at('.m2'),
    // Maven splits its options at every space, quoted or not.
    ...(/\s/.test(home) ? { JAVA_TOOL_OPTIONS: `"${userHome}"` } : { MAVEN_OPTS: userHome }),
    GRADLE_USER_HOME: at('.gradle'),
    // With the user's list of daemons, a build would be handed to one outside the sandbox.
    GRADLE_OPTS: `"-Dorg.gradle.daemon.registry.base=${at('gradle-daemons')}"`,
    NUGET_PACKAGES: at('nuget'),
  };
}

export function settingsFiles(repositoryRoot: string): SettingsFile[] {
  const lines = (real: string, found?: Partial<SettingsFile>) => ({ real, scrub: scrubLines, ...found });
  const inConfig = (path: string) => inRealHome(`${onMac ? 'Library/Application Support' : '.config'}/${path}`);
  const pip = { variable: 'PIP_CONFIG_FILE' };
  return [
    lines(moved('NPM_CONFIG_USERCONFIG', '.npmrc'), { variable: 'NPM_CONFIG_USERCONFIG' }),
    lines(inRealHome('.pip/pip.conf'), pip),
    lines(inConfig('pip/pip.conf'), pip),
    lines(moved('PIP_CONFIG_FILE', '.config/pip/pip.conf'), pip),
    lines(inConfig('go/env'), { variable: 'GOENV' }),
    ...['config', 'config.toml'].map((name) => lines(join(cargoHome(), name), { place: `.cargo/${name}` })),
    { real: inRealHome('.m2/settings.xml'), scrub: scrubXml, place: '.m2/settings.xml' },
    { real: inRealHome('.m2/toolchains.xml'), scrub: scrubXml, place: '.m2/toolchains.xml' },
    { real: join(gradleHome(), 'gradle.properties'), scrub: scrubProperties, place: '.gradle/gradle.properties' },
    ...`.npmrc .yarnrc .yarnrc.yml .bunfig.toml .condarc .bundle/config .config/uv/uv.toml .config/pnpm/rc`
      .split(/\s+/)
      .map((path) => lines(inRealHome(path))),
    ...['.gitconfig', '.config/git/config'].map((path) => ({ real: inRealHome(path), scrub: scrubGit })),
    ...['/etc/npmrc', '/etc/pip.conf', join(repositoryRoot, '.npmrc')].map((path) => lines(path)),
  ];
}

/** Logins that a tool looks for beside its caches. */
export const loginFiles = () => [
  ...['credentials', 'credentials.toml'].map((name) => ({ real: join(cargoHome(), name), place: `.cargo/${name}` })),
  { real: inRealHome('.m2/settings-security.xml'), place: '.m2/settings-security.xml' },
  { real: join(gradleHome(), 'daemon'), place: '.gradle/daemon' },
];
