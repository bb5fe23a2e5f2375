import * as z from 'zod';
import { briefingSchema } from './briefing.ts';
import { formatOf } from './formats.ts';
import { reviewSchema } from './review.ts';
import { taskFlagSchema, taskKeysSchema } from './task-schema.ts';

/** What an agent fills in. Every value is a `<placeholder>`, so a template handed back unedited is refused. */
export function templateFor(artifactName: string, request?: string): string {
  const { keys, body } = partsOf(artifactName);
  const frontMatter = request === undefined ? keys : [`request: ${request}`, ...keys];
  return `${[...(frontMatter.length > 0 ? ['---', ...frontMatter, '---'] : []), ...body].join('\n')}\n`;
}

function partsOf(artifactName: string): { keys: string[]; body: string[] } {
  const format = formatOf(artifactName);
  switch (format.kind) {
    case 'tasks':
      return { keys: [], body: taskLines() };
    case 'briefing':
      return { keys: yamlLines(briefingSchema), body: ['<What changed and why. If blocked, what stopped you.>'] };
    case 'review':
      return {
        keys: [
          `# Put a value in single quotes if it contains ": " or " #", or starts with punctuation.`,
          ...yamlLines(reviewSchema(format.verdicts)),
        ],
        body: ['<Your reasoning.>'],
      };
    case 'text':
      return { keys: [], body: [`<The ${artifactName}, in Markdown.>`] };
  }
}

function taskLines(): string[] {
  const flags = taskFlagSchema.options.map((flag) => `[${flag}]`).join(' or ');
  return [
    '- [ ] T1 <Title>',
    ...Object.entries(taskKeysSchema.shape).map(([key, field]) => `  - ${key}: ${placeholder(field)}`),
    '',
    `<!-- One such item for each task. A title may end with ${flags}. ${taskFlagSchema.description}. -->`,
  ];
}

function yamlLines(schema: z.ZodObject<Record<string, z.ZodType>>): string[] {
  return Object.entries(schema.shape).flatMap(([key, field]) => {
    if (field instanceof z.ZodEnum) return `${key}: <${field.options.join(' | ')}>  # ${field.description}`;
    if (field instanceof z.ZodArray && field.element instanceof z.ZodObject) {
      const entry = yamlLines(field.element).map((line, index) => (index === 0 ? `  - ${line}` : `    ${line}`));
      return [`${key}:  # ${field.description}`, ...entry];
    }
    return `${key}: ${placeholder(field)}`;
  });
}

const placeholder = (field: z.ZodType) => `<${field instanceof z.ZodOptional ? 'Optional. ' : ''}${field.description}>`;
