import { Lexer, Parser } from 'yaml';

/** Asked before parsing, since YAML that is nested a few thousand deep can abort the whole process. */
export function isNestedPast(levels: number, yaml: string): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(yaml)) {
    Array.from(parser.next(lexeme));
    // The stack also holds the document, and the value that is being read.
    if (parser.stack.length > levels + 2) return true;
  }
  return false;
}
