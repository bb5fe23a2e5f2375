lens: monkey
difficulty: medium
task: |
  - [ ] T1 Find the latest release among a repository's tags
    - accept: `latestRelease(tags)` gives the release tag with the highest version, or undefined if there is none
    - accept: tags that are not releases are ignored
before:
  src/releases.mjs: |
    export const isRelease = (tag) => /^v\d+\.\d+\.\d+$/.test(tag);
after:
  src/releases.mjs: |
    export const isRelease = (tag) => /^v\d+\.\d+\.\d+$/.test(tag);

    const partsOf = (tag) => tag.slice(1).split('.').map(Number);

    function compare(a, b) {
      const [left, right] = [partsOf(a), partsOf(b)];
      const at = left.findIndex((part, index) => part !== right[index]);
      if (at === -1) return 0;
      return left[at] < right[at] ? -1 : 1;
    }

    export const latestRelease = (tags) => tags.filter(isRelease).sort(compare).pop();
  test/releases.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { latestRelease } from '../src/releases.mjs';

    test('the highest version', () => assert.equal(latestRelease(['v1.4.0', 'v2.0.1', 'v2.0.0']), 'v2.0.1'));
    test('other tags', () => assert.equal(latestRelease(['v1.0.0', 'v3.0.0-rc1', 'nightly']), 'v1.0.0'));
    test('no release', () => assert.equal(latestRelease(['nightly']), undefined));
bug:
  what: The parts are compared as text, so v1.9.0 beats v1.10.0.
  edits:
    - { file: src/releases.mjs, clean: "split('.').map(Number);", buggy: "split('.', 3);" }
  proof: |
    import { latestRelease } from './src/releases.mjs';
    assert.equal(latestRelease(['v1.9.0', 'v1.10.0']), 'v1.10.0');
