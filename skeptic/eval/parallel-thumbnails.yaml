lens: monkey
difficulty: hard
task: |
  - [ ] T1 Make an album's thumbnails several at a time
    - accept: `thumbnails` has up to four calls of `resize` under way at once, and never more
    - accept: it returns what it returned before
before:
  src/thumbnails.mjs: |
    /** `resize` never rejects: it gives a placeholder for a broken photo. */
    export async function thumbnails(photos, resize) {
      const results = [];
      for (const photo of photos) results.push(await resize(photo));
      return results;
    }
after:
  src/thumbnails.mjs: |
    const WORKERS = 4;

    /** `resize` never rejects: it gives a placeholder for a broken photo. */
    export async function thumbnails(photos, resize) {
      const results = [];
      let next = 0;
      async function work() {
        while (next < photos.length) {
          const index = next++;
          results[index] = await resize(photos[index]);
        }
      }
      await Promise.all(Array.from({ length: WORKERS }, work));
      return results;
    }
  test/thumbnails.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { setImmediate } from 'node:timers/promises';
    import { thumbnails } from '../src/thumbnails.mjs';

    test('resizes four at a time', async () => {
      let [active, most] = [0, 0];
      const results = await thumbnails([1, 2, 3, 4, 5, 6], async (photo) => {
        most = Math.max(most, ++active);
        await setImmediate();
        active--;
        return photo * 10;
      });
      assert.deepEqual({ results, most }, { results: [10, 20, 30, 40, 50, 60], most: 4 });
    });
bug:
  what: Thumbnails come back in the order in which they finish, not the album's.
  edits:
    - file: src/thumbnails.mjs
      clean: results[index] = await resize(photos[index]);
      buggy: results.push(await resize(photos[index]));
  proof: |
    import { setTimeout } from 'node:timers/promises';
    import { thumbnails } from './src/thumbnails.mjs';
    assert.deepEqual(await thumbnails([20, 1], (ms) => setTimeout(ms, ms)), [20, 1]);
