import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Checkout } from '../../harness/system/checkout.ts';
import { openRepository } from '../../harness/system/repository.ts';
import { editFileInTree } from '../../harness/system/tree-edit.ts';
import { buildScript, isAlive, scratch, sh } from './support.ts';

const PROJECT = `git init -q -b main .; mkdir src
echo one >a.txt; echo lib >src/lib.js; echo '*.log' >.gitignore; echo true >tool.sh; chmod +x tool.sh; ln -s a.txt link
git add -A; git commit -qm Start`;
const FILES = ['.gitignore', 'a.txt', 'link', 'src/lib.js', 'tool.sh'];
const PATHS = [...FILES, 'src'].sort();

/** `more` runs in the operator's repository, and `from` is where it is then opened. */
async function setUp({ more = '', from = 'repo é', kept = [] } = {}) {
  const home = scratch();
  sh(home, `mkdir 'repo é'; cd 'repo é'; ${PROJECT}\n${more}`);
  const root = join(home, from);
  const [commit, tree] = sh(root, 'git rev-parse HEAD HEAD^{tree}').split('\n');
  const checkout = new Checkout(await openRepository(root), join(home, 'checkout'));
  checkout.note({ kept });
  await checkout.reset(commit);
  return {
    ...{ home, root, commit, tree, checkout },
    inside: (script) => sh(checkout.folder, script),
    paths: () => sh(checkout.folder, 'find . -mindepth 1 -path ./.git -prune -o -print | cut -c3-').split('\n').sort(),
    /** What a snapshot now differs in, such as "A 100644 new.txt". */
    async changes() {
      const raw = sh(root, `git diff-tree -r -z ${tree} ${await checkout.snapshot()}`);
      return [...raw.matchAll(/:\d+ (\d+) \w+ \w+ (\w)\0([^\0]*)\0/g)].map(([, mode, how, path]) =>
        how === 'D' ? `D ${path}` : `${how} ${mode} ${path}`,
      );
    },
  };
}

// macOS refuses file names that are not UTF-8.
const LATIN1 =
  process.platform === 'linux' ? [['a name that is not UTF-8', "echo x >$'caf\\xe9'", ['A 100644 caf\ufffd']]] : [];

describe('a snapshot sees, and a reset undoes,', () => {
  test.each([
    ['nothing but ignored files and empty folders', 'echo x >out.log; mkdir -p empty/inner', []],
    [
      'an edit, a new file and a deletion',
      'echo two >a.txt; echo x >src/new.js; rm tool.sh',
      ['M 100644 a.txt', 'A 100644 src/new.js', 'D tool.sh'],
    ],
    ['an assume-unchanged edit', 'git update-index --assume-unchanged a.txt; echo two >a.txt', ['M 100644 a.txt']],
    ['a skip-worktree edit', 'git update-index --skip-worktree a.txt; echo two >a.txt', ['M 100644 a.txt']],
    [
      'an edit that keeps the size and the time',
      'cp -p a.txt t; echo two >a.txt; touch -r t a.txt; rm t',
      ['M 100644 a.txt'],
    ],
    ['committed work', 'echo two >a.txt; git commit -qam Work; git checkout -qb other', ['M 100644 a.txt']],
    ['a file that became a folder', 'rm a.txt; mkdir a.txt; echo x >a.txt/in', ['D a.txt', 'A 100644 a.txt/in']],
    ['a folder that became a file', 'rm -r src; echo x >src', ['A 100644 src', 'D src/lib.js']],
    [
      'a folder that became a link',
      'mv src lib; ln -s lib src',
      ['A 100644 lib/lib.js', 'A 120000 src', 'D src/lib.js'],
    ],
    [
      'a folder that became a link to other files',
      'rm -r src; mkdir lib; echo x >lib/lib.js; ln -s lib src',
      ['A 100644 lib/lib.js', 'A 120000 src', 'D src/lib.js'],
    ],
    ['links, without following them', 'ln -sf nowhere link; ln -s .. up', ['M 120000 link', 'A 120000 up']],
    ['modes', 'chmod +x a.txt; chmod -x tool.sh', ['M 100755 a.txt', 'M 100644 tool.sh']],
    [
      'odd names',
      `for f in ' a b ' '"q' '*' '--x' ':(top)' 'b\\s' $'n\\nl' '日本'; do echo x >"./$f"; done`,
      [' a b ', '"q', '*', '--x', ':(top)', 'b\\s', 'n\nl', '日本'].map((name) => `A 100644 ${name}`),
    ],
    ...LATIN1,
    ['a file that the clone was told to exclude', 'echo new >.git/info/exclude; echo x >new', ['A 100644 new']],
    ['an edit after the clone was deleted', 'rm -rf .git; echo two >a.txt', ['M 100644 a.txt']],
  ])('%s', async (_, script, expected) => {
    const { checkout, commit, inside, changes, paths } = await setUp();
    inside(script);
    expect(await changes()).toEqual(expected);
    await checkout.reset(commit);
    expect(paths()).toEqual(PATHS);
    expect(inside('git status --porcelain --ignored; git rev-parse HEAD')).toBe(commit);
  });
});

test('a snapshot takes the files of a repository made inside the folder', async () => {
  const { inside, changes } = await setUp();
  inside(
    'git init -q app; git init -q app/é; git init -q bare; git init -q git~1; echo x | tee app/x app/x.log app/é/y',
  );
  expect(await changes()).toEqual(['A 100644 app/x', 'A 100644 app/é/y']);
});

describe('reset', () => {
  test('notices each kind of use since the last reset, with no snapshot between', async () => {
    const { checkout, commit, inside, paths } = await setUp();
    const uses = [
      'echo two >a.txt',
      'touch stray.log',
      'mkdir empty',
      'git init -q app',
      'rm -r src',
      'mv src lib; ln -s lib src',
    ];
    for (const use of [...uses, 'git commit -qm x --allow-empty', 'git config alias.x y', 'rm -rf "$PWD"']) {
      inside(use);
      await checkout.reset(commit);
      expect(paths(), use).toEqual(PATHS);
      expect(inside('git status --porcelain; git config alias.x || git rev-parse HEAD'), use).toBe(commit);
    }
  });

  test('moves between commits, also from a new process', async () => {
    const { checkout, root, commit, inside, paths } = await setUp();
    const next = sh(root, 'git rm -qr src; echo x >src; git add src; git commit -qm Next; git rev-parse HEAD');
    await checkout.reset(next);
    expect(inside('cat src; git rev-parse HEAD')).toBe(`x\n${next}`);
    fs.writeFileSync(join(checkout.home, 'index.lock'), 'left by a killed git');
    await new Checkout(checkout.repository, checkout.home).reset(commit);
    expect(paths()).toEqual(PATHS);
  });

  test('recovers from the empty files of a power cut, and a snapshot keeps the work', async () => {
    const { checkout, commit, inside, changes, paths } = await setUp();
    checkout.note({ origin: commit });
    inside('echo two >a.txt; : >../index');
    expect(await changes()).toEqual(['M 100644 a.txt']);
    inside(': >../index; : >../notes.json; : >src/lib.js');
    await new Checkout(checkout.repository, checkout.home).reset(commit);
    expect([paths(), inside('cat a.txt src/lib.js')]).toEqual([PATHS, 'one\nlib']);
  });

  test('ends a git that a killed engine left at work there', async () => {
    const more = "echo 'a.txt filter=slow' >.gitattributes; git add -A; git commit -qm Slow";
    const { checkout, commit, root, home, inside } = await setUp({ more });
    sh(
      root,
      `git config filter.slow.smudge 'echo $PPID >${home}/pid; kill -9 $ENGINE; sleep 60'; rm ../checkout/code/a.txt`,
    );
    const script = buildScript(`import { Checkout } from './system/checkout.ts';
      process.env.ENGINE = process.pid;
      new Checkout(${JSON.stringify(checkout.repository)}, '${checkout.home}').reset('${commit}');`);
    spawnSync(process.execPath, [script], { stdio: 'ignore' });
    const orphan = Number(sh(root, 'git config --unset filter.slow.smudge; cat ../pid'));
    expect(isAlive(orphan)).toBe(true);
    await new Checkout(checkout.repository, checkout.home).reset(commit);
    expect([isAlive(orphan), inside('cat a.txt')]).toEqual([false, 'one']);
  });

  test('removes a link without touching what it points to', async () => {
    const { checkout, commit, inside, home } = await setUp();
    sh(home, 'mkdir outside; echo mine >outside/lib.js; mkdir outside/modules');
    inside('rm -rf src .git; ln -s ../../outside src; ln -s ../../outside stray; ln -s ../../outside .git');
    await checkout.reset(commit);
    expect(sh(home, 'ls outside; cat outside/lib.js')).toBe('lib.js\nmodules\nmine');
  });
});

describe('kept paths', () => {
  const kept = ['deps/', '.env [x]*', 'src/cache/'];
  const SETUP = `mkdir deps src/cache; touch deps/d src/cache/c '.env [x]*'`;
  const MADE = ['.env [x]*', 'deps', 'deps/d', 'src/cache', 'src/cache/c'];

  test('stay through a reset and out of a snapshot, and their look-alikes do neither', async () => {
    const { checkout, commit, inside, changes, paths } = await setUp({ kept });
    inside(SETUP);
    expect((await checkout.untracked()).sort()).toEqual([...kept].sort());
    inside(`mkdir src/deps; touch '.env x' src/deps/d stray.log`);
    expect(await changes()).toEqual(['A 100644 .env x', 'A 100644 src/deps/d']);
    await checkout.reset(commit);
    expect(paths()).toEqual([...PATHS, ...MADE].sort());
    expect(inside('git status --porcelain')).toBe('');
  });

  test('are the whole of a folder that holds some ignored files, and only those of one that holds no others', async () => {
    const { checkout, inside } = await setUp();
    inside('mkdir -p .venv/bin .venv/lib logs; touch .venv/bin/activate .venv/lib/a.log logs/a.log');
    expect((await checkout.untracked()).sort()).toEqual(['.venv/', 'logs/a.log']);
  });

  test('stay out of a snapshot when .gitignore un-ignores them', async () => {
    const { inside, changes } = await setUp({ kept });
    inside(`${SETUP}; printf '!deps/\\n!.env*\\n' >.gitignore`);
    expect(await changes()).toEqual(['M 100644 .gitignore']);
  });

  test.each([
    ['the folder around one is no longer tracked', 'git rm -qr src'],
    ['a file inside one becomes tracked', 'mkdir deps; touch deps/README; git add deps'],
  ])('stay when %s', async (_, change) => {
    const { checkout, root, inside, paths } = await setUp({ kept });
    inside(SETUP);
    await checkout.reset(sh(root, `${change}; git commit -qm Next; git rev-parse HEAD`));
    expect(paths()).toEqual(expect.arrayContaining(MADE));
  });
});

describe('the clone', () => {
  test('has the history and the tags, and can commit', async () => {
    const { inside } = await setUp({ more: 'git tag -am One v1; git commit -qm Second --allow-empty' });
    expect(inside('git describe --abbrev=0; git commit -qm Work --allow-empty; git log --format=%s')).toBe(
      'v1\nWork\nSecond\nStart',
    );
  });

  test('cannot make the engine run its hooks, filters or monitor', async () => {
    const { checkout, commit, inside, changes, home } = await setUp();
    inside(`mkdir .git/hooks; printf '#!/bin/sh\\ntouch ${home}/ran\\n' >.git/hooks/post-index-change
      chmod +x .git/hooks/*; hook=$PWD/.git/hooks/post-index-change
      for key in core.fsmonitor filter.x.clean filter.x.smudge; do git config $key "$hook"; done
      echo '* filter=x' >.gitattributes; echo two >a.txt`);
    expect(await changes()).toEqual(['A 100644 .gitattributes', 'M 100644 a.txt']);
    await checkout.reset(commit);
    expect(fs.existsSync(join(home, 'ran'))).toBe(false);
  });

  test('can work on a submodule that it was lent', async () => {
    const git = 'git -c protocol.file.allow=always';
    const more = `git clone -q . ../library; ${git} submodule -q add "$PWD/../library" vendor; git commit -qm Vendor`;
    const { checkout, commit, inside, changes } = await setUp({ more });
    inside('git submodule -q update --init; echo two >vendor/a.txt; touch vendor/new vendor/new.log');
    expect([await changes(), checkout.notes.unsaved]).toEqual([[], ['vendor/a.txt', 'vendor/new']]);
    for (const use of [
      'true',
      'rm -rf vendor',
      'rm -rf vendor; ln -s src vendor',
      'rm -rf vendor/.git; touch vendor/.git',
    ]) {
      inside(use);
      await checkout.reset(commit);
      expect(inside('git status --porcelain --ignored; cat vendor/a.txt; ls src'), use).toBe('one\nlib.js');
    }
  });
});

describe("the operator's repository", () => {
  test('keeps its index, refs, settings and files', async () => {
    const more = 'echo staged >a.txt; git add a.txt; echo dirty >>a.txt; touch mine; git config core.splitIndex true';
    const { checkout, root, home, commit, tree, inside } = await setUp({ more });
    const everything = () => sh(root, 'find . -path ./.git/objects -prune -o -type f -exec cksum {} + | sort');
    const before = everything();
    expect(inside('cat a.txt; ls mine 2>/dev/null || true')).toBe('one');
    inside('echo two >a.txt; git commit -qam Work; git branch -f main; git tag mine; git gc -q --prune=now');
    await checkout.snapshot();
    await checkout.reset(commit);
    await editFileInTree(checkout.repository, { tree, path: 'a.txt', index: join(home, 'index') }, () => 'three');
    expect(everything()).toBe(before);
  });

  test.each([
    ['shallow', 'git commit -qm Second --allow-empty; git clone -q --depth 1 "file://$PWD" ../other'],
    ['a linked worktree', 'git worktree add -q ../other; cd ../other; git commit -qm Second --allow-empty'],
    ['a worktree of a bare one', 'git clone -q --bare . ../bare; git -C ../bare worktree add -q ../other'],
    ['sparse', 'git clone -q . ../other; git -C ../other sparse-checkout set --sparse-index elsewhere'],
    [
      'SHA-256',
      'cp -RP . ../other; cd ../other; rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm x',
    ],
    [
      'blind to modes and links',
      'git clone -q -c core.fileMode=false -c core.symlinks=false -c core.ignoreStat=true . ../other',
    ],
    ['strict about line ends', 'git clone -q -c core.autocrlf=true -c core.safecrlf=true . ../other'],
  ])('may be %s', async (_, more) => {
    const { commit, inside, changes, paths } = await setUp({ more, from: 'other' });
    expect(paths()).toEqual(PATHS);
    expect(inside('git log --format=%H | sed -n 1p; git fsck --no-dangling; readlink link')).toBe(`${commit}\na.txt`);
    inside('echo two >src/lib.js; chmod +x a.txt');
    expect(await changes()).toEqual(['M 100755 a.txt', 'M 100644 src/lib.js']);
  });
});

test('editFileInTree changes one file, and keeps its mode, BOM and line ends', async () => {
  const path = 'src/to do, [é].md';
  const more = `printf '\\xef\\xbb\\xbf- [ ] é\\r\\n\\r\\n' >'${path}'; chmod +x src/*.md; git add -A; git commit -qm List`;
  const { checkout, root, home, tree } = await setUp({ more });
  const file = { tree, path, index: join(home, 'index') };
  const edited = await editFileInTree(checkout.repository, file, (text) => text.replace('[ ]', '[x]'));
  expect(sh(root, `git diff-tree -r ${tree} ${edited}`)).toMatch(/^:100755 100755 .* M\t"src\/to do[^\n]*$/);
  expect(sh(root, `echo '<'"$(git show '${edited}:${path}')"'>'`)).toBe('<\ufeff- [x] é\r\n\r>');
  expect(await editFileInTree(checkout.repository, file, (text) => text)).toBe(tree);
  expect(fs.existsSync(file.index)).toBe(false);
});
