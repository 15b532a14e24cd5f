// reStructuredText's titles, targets and definitions, in the forms that Markdown's have.
import { lineEnd } from '../../text/lines.ts';
import { labelKey, type Extensions } from './extensions.ts';
import type { HeadingMark } from './marks.ts';

/** A title with its underline, and perhaps the same line above it. */
const TITLE =
  /^(?:(([!-/:-@[-`{-~])\2+)[ \t]*\n[ \t]*(\S.*)\n\1|(\S.*)\n(([!-/:-@[-`{-~])\6*))[ \t]*(?=\n|$)/gm;
const RULE = /^([!-/:-@[-`{-~])\1*\s*$/;
/** docutils takes an underline of this length for one even if the title is longer. */
const SHORTEST_RULE = 4;
const TARGET = /^\.\. _[^:\n]+:[ \t]*(?:\n(?![ \t]+\S)|$(?![^]))/gm;
const DEFINITION =
  /^\.\. (?:_`?([^:`\n]+)`?:(?=[ \t]+\S|\n[ \t]+\S)|\[([^\]\s]+)\]|\|([^|\n]+)\|).*(?:\n+[ \t]+\S.*)*\n?/gm;

/** A title's level is the order in which its style first appears. */
export function underlinedHeadings(text: string): HeadingMark[] {
  const styles: string[] = [];
  const headings: HeadingMark[] = [];
  for (const hit of text.matchAll(TITLE)) {
    const from = hit.index;
    const overline = hit[1];
    const rule = overline ?? hit[5]!;
    const written = (hit[3] ?? hit[4]!).trimEnd();
    const opensBlock = /(?:^|\n)(?:[ \t].*|\.\. .*)?\n$|^$/.test(text.slice(Math.max(0, from - 200), from));
    const follows = headings.at(-1)?.to === from - 1;
    const isLongEnough = rule.length >= Math.min([...written].length, SHORTEST_RULE);
    if (!(opensBlock || follows) || !isLongEnough || RULE.test(written) || written.startsWith('.. '))
      continue;
    const style = rule[0] + (overline ? 'both' : '');
    if (!styles.includes(style)) styles.push(style);
    headings.push({
      kind: 'heading',
      from,
      to: from + hit[0].length,
      level: styles.indexOf(style) + 1,
      title: written.replace(/(?::[\w:-]+:)?(`+|\*+)(.+?)\1_{0,2}/g, '$2'),
      written,
      writtenAt: overline ? text.indexOf(written, lineEnd(text, from)) - from : 0,
      rule,
    });
  }
  return headings;
}

export function underlinedExtensions(text: string): Extensions {
  const spanOf = (hit: RegExpExecArray): { from: number; to: number } => ({
    from: hit.index,
    to: hit.index + hit[0].length,
  });
  return {
    verbatim: [],
    containers: [],
    unclosed: [],
    anchors: [...text.matchAll(TARGET)].map(spanOf),
    definitions: [...text.matchAll(DEFINITION)].map((hit) => ({
      ...spanOf(hit),
      label: labelKey(hit[1] ?? hit[2] ?? hit[3]!),
    })),
  };
}
