lens: advocate
difficulty: medium
task: |
  - [ ] T1 Show the best games on the profile
    - accept: `profile(games)` also gives `best`, the three highest scores, highest first
    - accept: with fewer than three games it gives what there is
before:
  src/profile.mjs: |
    /** `games` is the player's history, oldest first. */
    export function profile(games) {
      return { played: games.length, latest: games.at(-1)?.score };
    }
after:
  src/profile.mjs: |
    function bestScores(games, count) {
      const ranked = games.slice().sort((a, b) => b.score - a.score);
      return ranked.slice(0, count).map((game) => game.score);
    }

    /** `games` is the player's history, oldest first. */
    export function profile(games) {
      const best = bestScores(games, 3);
      return { played: games.length, latest: games.at(-1)?.score, best };
    }
  test/profile.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { profile } from '../src/profile.mjs';

    const games = (...scores) => scores.map((score) => ({ score }));

    test('the best three', () => assert.deepEqual(profile(games(40, 100, 9, 70)).best, [100, 70, 40]));
    test('a new player', () => assert.deepEqual(profile(games(5)), { played: 1, latest: 5, best: [5] }));
bug:
  what: The caller's history is sorted in place, so `latest` becomes the lowest score.
  edits:
    - { file: src/profile.mjs, clean: games.slice().sort(, buggy: games.sort( }
  proof: |
    import { profile } from './src/profile.mjs';
    assert.equal(profile([{ score: 1 }, { score: 9 }]).latest, 9);
