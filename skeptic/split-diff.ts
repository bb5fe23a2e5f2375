import { sizeOf } from '../harness/agents/model-server/context-window.ts';

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@(.*)/;
const HEADER_BYTES = 60;
const CONTINUED = '[line continues] ';

const filesOf = (diff: string) => diff.split(/(?<=\n)(?=diff --git )/);

/** The paths that a diff changes, as they are after it, or before it for a deleted file. */
export function changedFiles(diff: string): string[] {
  const names = diff.matchAll(/^--- (?:a\/)?([^\t\n]+).*\n\+\+\+ (?:b\/)?([^\t\n]+)|^rename to (.+)/gm);
  return [
    ...new Set([...names].map(([, old, now, renamed]) => (renamed ?? (now === '/dev/null' ? old : now)) as string)),
  ];
}

/** Diffs of at most `room` bytes that hold every line between them. It cuts between files, else hunks, else lines. */
export function splitDiff(diff: string, room: number): string[] {
  if (sizeOf(diff) <= room) return [diff];
  return pack(
    filesOf(diff).flatMap((file) => splitFile(file, room)),
    room,
  ).map((files) => files.join(''));
}

function splitFile(file: string, room: number): string[] {
  if (sizeOf(file) <= room) return [file];
  const sections = file.split(/(?<=\n)(?=@@ -\d)/);
  // Every piece repeats the file's header, unless what stands there is too long to be one.
  const header = sections.length > 1 && sizeOf(sections[0] as string) < room / 2 ? (sections.shift() as string) : '';
  const left = room - sizeOf(header);
  return pack(
    sections.flatMap((hunk) => splitHunk(hunk, left)),
    left,
  ).map((hunks) => header + hunks.join(''));
}

function splitHunk(hunk: string, room: number): string[] {
  if (sizeOf(hunk) <= room) return [hunk];
  const lines = hunk.split(/(?<=\n)/);
  const header = HUNK_HEADER.exec(hunk);
  if (header) lines.shift();
  const left = room - HEADER_BYTES;
  let [old, now] = [Number(header?.[1]), Number(header?.[2])];
  return pack(
    lines.flatMap((line) => splitLine(line, left)),
    left,
  ).map((piece) => {
    if (!header) return piece.join('');
    const count = (signs: string) =>
      piece.filter((line) => signs.includes(line[0] as string) && !line.startsWith(CONTINUED, 1)).length;
    const text = `@@ -${old},${count(' -')} +${now},${count(' +')} @@\n${piece.join('')}`;
    old += count(' -');
    now += count(' +');
    return text;
  });
}

function splitLine(line: string, room: number): string[] {
  if (sizeOf(line) <= room) return [line];
  const lead = `${line[0]}${CONTINUED}`;
  const pieces = pack([...line.replace(/\n$/, '')], room - sizeOf(lead) - 1);
  return pieces.map((characters, index) => `${index > 0 ? lead : ''}${characters.join('')}\n`);
}

/** Groups neighbours while they fit. */
function pack(items: string[], room: number): string[][] {
  const groups: string[][] = [];
  let size = Infinity;
  for (const item of items) {
    if (size + sizeOf(item) > room) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return groups;
}
