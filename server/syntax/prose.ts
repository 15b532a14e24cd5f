// The senses in which a document is not code.
import { isFileKind, type Format, type Language } from './language.ts';
import type { Source } from './source.ts';

const FREE_TEXT: readonly Format[] = ['markdown', 'text', 'csv', 'env', 'ini', 'properties'];

/** Markdown, rows and settings, or any text that no language claims. Its indentation and its quotes have no known meaning. */
export function isFreeText({ format }: Language): boolean {
  return FREE_TEXT.includes(format);
}

/** Known to be sentences: Markdown, `notes.txt` or `README`. A file such as `a.zig` or `a.csv` is not. */
export function isProse(source: Source): boolean {
  return source.language.format === 'markdown' || isFileKind(source, 'prose');
}

/** reStructuredText, which has sections as Markdown has. */
export function isUnderlined(source: Source): boolean {
  return isFileKind(source, 'underlined');
}
