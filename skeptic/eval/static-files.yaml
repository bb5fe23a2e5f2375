lens: hawk
difficulty: medium
task: |
  - [ ] T1 Map request paths to files in the public folder
    - accept: `assetPath(root, urlPath)` gives the file's absolute path, with percent escapes decoded
    - accept: it gives null for a malformed path, or one that leads outside `root`
    - accept: it does not touch the disk; `root` is a folder such as /srv/public, and holds no links
before:
  src/assets.mjs: |
    export const cacheControl = (file) => (file.endsWith('.html') ? 'no-cache' : 'max-age=3600');
after:
  src/assets.mjs: |
    import path from 'node:path';

    export const cacheControl = (file) => (file.endsWith('.html') ? 'no-cache' : 'max-age=3600');

    export function assetPath(root, urlPath) {
      let decoded;
      try {
        decoded = decodeURIComponent(urlPath);
      } catch {
        return null;
      }
      if (decoded.includes('\0')) return null;
      const base = path.resolve(root);
      const file = path.join(base, decoded);
      return file === base || file.startsWith(base + path.sep) ? file : null;
    }
  test/assets.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { assetPath } from '../src/assets.mjs';

    test('finds a file', () => assert.equal(assetPath('/srv/public', '/a%20b.css'), '/srv/public/a b.css'));
    test('refuses a bad escape', () => assert.equal(assetPath('/srv/public', '/%E0%A4'), null));
    test('stays inside', () => assert.equal(assetPath('/srv/public', '/%2e%2e/%2e%2e/etc/passwd'), null));
bug:
  what: A sibling folder whose name starts with the root's, such as /srv/public-keys, passes the prefix check.
  edits:
    - { file: src/assets.mjs, clean: startsWith(base + path.sep), buggy: startsWith(base) }
  proof: |
    import { assetPath } from './src/assets.mjs';
    assert.equal(assetPath('/srv/public', '/../public-keys/site.pem'), null);
