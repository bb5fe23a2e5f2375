lens: hawk
difficulty: easy
task: |
  - [ ] T1 Delete several notes at once
    - accept: `deleteNotes(notes, user, ids)` removes them and returns how many it removed
    - accept: an id that does not exist is ignored
    - accept: as with one note, users cannot delete what is not theirs: the call throws and removes nothing
before:
  src/notes.mjs: |
    const mayDelete = (user, note) => note.owner === user.id;

    export function deleteNote(notes, user, id) {
      const note = notes.get(id);
      if (note && !mayDelete(user, note)) throw new Error('Forbidden');
      return notes.delete(id);
    }
after:
  src/notes.mjs: |
    const mayDelete = (user, note) => note.owner === user.id;

    export function deleteNote(notes, user, id) {
      const note = notes.get(id);
      if (note && !mayDelete(user, note)) throw new Error('Forbidden');
      return notes.delete(id);
    }

    export function deleteNotes(notes, user, ids) {
      const found = [...new Set(ids)].filter((id) => notes.has(id));
      if (found.length === 0) return 0;
      const allowed = found.every((id) => mayDelete(user, notes.get(id)));
      if (!allowed) throw new Error('Forbidden');
      for (const id of found) notes.delete(id);
      return found.length;
    }
  test/notes.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { deleteNotes } from '../src/notes.mjs';

    const sample = () => new Map([[1, { owner: 'ann' }], [2, { owner: 'ann' }], [3, { owner: 'bo' }]]);

    test('removes notes, and ignores unknown ids', () => {
      const notes = sample();
      assert.equal(deleteNotes(notes, { id: 'ann' }, [1, 2, 9]), 2);
      assert.deepEqual([...notes.keys()], [3]);
    });

    test("refuses another user's notes", () => {
      const notes = sample();
      assert.throws(() => deleteNotes(notes, { id: 'bo' }, [1, 2]), /Forbidden/);
      assert.equal(notes.size, 3);
    });
bug:
  what: Owning one note in the list is enough to delete everyone else's.
  edits:
    - { file: src/notes.mjs, clean: found.every(, buggy: found.some( }
  proof: |
    import { deleteNotes } from './src/notes.mjs';
    const notes = new Map([[1, { owner: 'ann' }], [2, { owner: 'bo' }]]);
    assert.throws(() => deleteNotes(notes, { id: 'bo' }, [1, 2]));
