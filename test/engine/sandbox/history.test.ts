import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { historyFolder } from '../../../harness/engine/sandbox/history.ts';
import { hasSandbox } from '../../support/sandbox.ts';
import { confinedProject } from './support.ts';

const LOOK =
  'git fsck --no-dangling; git describe; git log --all --format=%s; git cat-file --batch-all-objects --batch | grep -a ^work-of';

describe.skipIf(!hasSandbox)('git in a confined checkout', () => {
  test('has its own history and the tags, and nobody else’s work', async () => {
    const project = confinedProject();
    project.git('-c', 'user.name=T', '-c', 'user.email=t@localhost', 'tag', '-m', 'One', 'v1');
    const [mine] = ['mine', 'rival'].map((name) => {
      project.git('switch', '--quiet', '--detach', 'main');
      return project.commit({ [name]: `work-of-${name}\n` }, name);
    });
    project.git('switch', '--quiet', 'main');
    const { output, checkout } = await project.open('judge', mine);
    expect(await output(LOOK)).toMatch(/^v1-1-g\w+\nmine\nStart\nwork-of-mine$/);

    await checkout.reset(project.commit({}, 'Later'));
    expect(await output(LOOK)).toMatch(/^v1-1-g\w+\nLater\nStart$/);
    // Gates run outside the sandbox, and may look at any commit.
    expect(project.git('-C', checkout.folder, 'cat-file', '-t', mine)).toBe('commit');
  });

  test('is whole after the base has been rewritten and pruned', async () => {
    const project = confinedProject();
    project.commit({ dropped: '' }, 'Dropped');
    await (await project.open()).run('true');
    project.git('reset', '--quiet', '--hard', 'HEAD~1');
    project.commit({ kept: 'kept' }, 'Kept');
    project.git('reflog', 'expire', '--expire=now', '--all');
    project.git('gc', '--quiet', '--prune=now');
    expect(await (await project.open('other')).output('git fsck --no-dangling; git show HEAD:kept')).toBe('kept');
  });

  test('is whole, and in few packs, after many bases', async () => {
    const project = confinedProject();
    const { site, checkout } = await project.open();
    const folder = historyFolder(site);
    for (let base = 1; base <= 22; base++)
      await checkout.objects.extend(checkout.objects.historyIn(folder), [project.commit()]);
    expect(readdirSync(`${folder}/pack`).filter((name) => name.endsWith('.pack'))).toHaveLength(3);
    expect(await (await project.open()).output('git fsck --no-dangling; git rev-list --count HEAD')).toBe('23');
  });

  test('works in a partial clone that lacks old trees', async () => {
    const project = confinedProject();
    project.commit({ 'app.txt': 'later' }, 'Later');
    const partial = `${project.home}/partial`;
    project.git('config', 'uploadpack.allowFilter', 'true');
    project.git('clone', '--quiet', '--filter=tree:0', `file://${project.repo}`, partial);
    project.write(`${partial}/.factory/line.yaml`, project.read('.factory/line.yaml'));
    const { output } = await project.open('judge', undefined, partial);
    expect(await output('git log --format=%s; git show HEAD:app.txt')).toBe('Later\nStart\nlater');
  });

  test('is not held up by a pipe that a test left where git reads its rules', async () => {
    const project = confinedProject();
    const { run, checkout, output } = await project.open();
    await run('mkfifo .gitignore');
    await checkout.reset(project.git('rev-parse', 'HEAD'));
    expect(await output('git status --porcelain; ls')).toBe('app.txt\nsuite.sh');
  });
});
