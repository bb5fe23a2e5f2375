import type { ListItem } from 'mdast';
import { excerpt, MalformedError } from './malformed.ts';
import { isCheckbox, leadText, lineOf, subItems } from './markdown.ts';
import { readIds } from './task-keys.ts';
import type { Task } from './task-schema.ts';

const AS_NEEDS =
  /^(?:needs|depends(?:[ _-]on)?|dependenc(?:y|ies)|deps|requires|prerequisites?|blocked[ _-]by|after)[\s:：]+(.+)/is;
const AS_AUDIT = /^(?:(?:flags?|tags?)[\s:：]+)?\[?(?:audit|escalate)\]?(?:[\s:：]+(?:true|yes|required))?$/i;
const IN_WIDE_BRACKETS = /[【［](?:audit|escalate)[】］]/i;

/** Any other bullet under a task is a note. Refuses one that is plainly meant as a need or an audit that the task lacks. */
export function refuseMeaningfulNotes(tasks: Task[], items: ListItem[], source: string): void {
  const ids = new Map(tasks.map(({ id }) => [id.toLowerCase(), id]));
  for (const [index, { title, needs, flags, line }] of tasks.entries()) {
    const isAudited = flags.includes('audit');
    const [wide] = title.match(IN_WIDE_BRACKETS) ?? [];
    if (wide && !isAudited) throw unflagged(wide, line);
    for (const bullet of subItems(items[index] as ListItem).filter((item) => !isCheckbox(item))) {
      const text = leadText(bullet, source).replace(/[*`]/g, '');
      if (!isAudited && AS_AUDIT.test(text)) throw unflagged(text, lineOf(bullet));
      const named = readIds(text.match(AS_NEEDS)?.[1] ?? '').map((word) => ids.get(word.toLowerCase()));
      if (named.includes(undefined) || named.every((id) => needs.includes(id as string))) continue;
      throw new MalformedError(
        `"${excerpt(text)}" is only a note, so the task would not wait. Write "needs: ${named.join(', ')}".`,
        lineOf(bullet),
      );
    }
  }
}

const unflagged = (text: string, line: number) =>
  new MalformedError(`"${text}" is not a flag, so no audit would follow. Put [audit] after the task's title.`, line);
