// Inline Markdown as a reader sees it, for naming and finding things. It is never written back.
import type { Nodes } from 'mdast';
import { parseInline } from './remark.ts';

const MARKUP = /[\\`*_~[<&]/;
/** Longer text is no name, and would make inline parsing slow. */
const LONGEST_NAME = 500;
/** Formatting tags. Any other, such as the `<T>` of `Vec<T>`, is part of the name. */
const TAG =
  /<!--.*?-->|<\/?(?:a|abbr|b|br|code|del|em|font|i|img|ins|kbd|mark|s|samp|small|span|strong|sub|sup|tt|u)(?:\s[^<>]*)?\/?>/g;

/** A plain code span, a plain link, or an underscore inside a word. Most titles have no other markup. */
const SIMPLE =
  /(?<!`)`([^` ](?:[^`]*[^` ])?)`(?!`)|(?<!!)\[([^\\`*_~[\]<&^]+)\]\([^\s()<>\\`]*\)|(?<=[a-z\d])_(?=[a-z\d])/gi;

/** The text that a heading or a header shows, on one line. */
export function plainText(inline: string): string {
  const line = inline.replace(/\s+/g, ' ').trim();
  if (line.length > LONGEST_NAME || !MARKUP.test(line)) return line;
  const shown = MARKUP.test(line.replace(SIMPLE, ''))
    ? textOf(parseInline(`# ${line} #`))
    : line.replace(SIMPLE, (kept, code?: string, label?: string) => code ?? label ?? kept);
  return shown.replace(/\s+/g, ' ').trim();
}

function textOf(node: Nodes): string {
  if (node.type === 'html') return node.value.replace(TAG, (tag) => (tag.startsWith('<br') ? ' ' : ''));
  // A reference link's definition is elsewhere in the document, so remark leaves it as text.
  if (node.type === 'text') return node.value.replace(/(?<![\w\]])\[([^[\]]+)\]\[[^[\]]*\]/g, '$1');
  if ('value' in node) return node.value;
  return 'children' in node ? node.children.map(textOf).join('') : '';
}

/** Text without markup or typography. Rougher than `plainText`, and quick enough for every row of a table. */
export function bare(inline: string): string {
  if (/^[\w.-]*$/.test(inline) && !inline.includes('_')) return inline;
  const wrapped = /^(?:\*\*|`)([a-z\d.-]+)(?:\*\*|`)$/i.exec(inline);
  if (wrapped) return wrapped[1]!;
  const text = inline.length <= LONGEST_NAME && MARKUP.test(inline) ? unmarked(inline) : inline;
  return text
    .normalize('NFC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-—]/g, '-')
    .replace(/\s+/g, ' ')
    .trim();
}

function unmarked(inline: string): string {
  return inline
    .replace(TAG, ' ')
    .replace(/\[([^[\]]+)\](?:\([^()]*\)|\[[^[\]]*\])/g, '$1')
    .replace(/(`+)([^`]+)\1/g, '$2')
    .replace(/(?<![\p{L}\d\\])(\*{1,3}|_{1,3}|~~)(?=\S)(.*?[^\s\\])\1(?![\p{L}\d])/gu, '$2')
    .replace(/^(\*{1,2}|_{1,2})(\S.*)\1$/, '$2')
    .replace(/\\([!-/:-@[-`{-~])/g, '$1')
    .replaceAll('&nbsp;', ' ')
    .replaceAll('&amp;', '&');
}

/** `bare`, in any letter case. */
export function folded(inline: string): string {
  return bare(inline).toLowerCase();
}
