// Gives a heading another title. Its explicit id and its markers stay, since links and tools depend on them.
import { marksOf } from '../../syntax/markdown/blocks.ts';
import { folded } from '../../syntax/markdown/inline.ts';
import { splitMarkers } from '../../syntax/markdown/links.ts';
import type { HeadingMark } from '../../syntax/markdown/marks.ts';
import type { Source } from '../../syntax/source.ts';
import type { Change } from '../../text/changes.ts';
import type { Refusal } from '../refusal.ts';
import type { Plan } from '../target.ts';
import { widthOf } from './padding.ts';
import { invalid, quoted } from './refusals.ts';
import { unnumbered } from './titles.ts';

export function renameHeading({ text }: Source, heading: HeadingMark, name: string): Plan | Refusal {
  const title = name.trim().replace(/^#{1,6}[ \t]+/, '');
  const from = heading.from + heading.writtenAt;
  const to = from + heading.written.length;
  const { rule } = heading;
  const setext = heading.writtenAt === 0 && !rule;
  if (title === '' || /[\r\n]/.test(title) || (setext && marksOf(`${title}\n===\n`)[0]?.from !== 0))
    return invalid(`${quoted([name])} cannot be this heading: it must be one line of text.`);
  const escaped = setext ? title : (from === to ? ' ' : '') + title.replace(/(?<=^|\s)#+$/, '\\$&');
  const changes = rule
    ? withRules(heading, rule, { from, to, insert: title })
    : [{ from, to, insert: withMarkers(heading.written, escaped) }];
  const lostNumber =
    unnumbered(heading.title) !== folded(heading.title) && unnumbered(title) === folded(title);
  return {
    changes,
    notes: lostNumber
      ? [`The whole title ${quoted([text.slice(from, to)])} was replaced, its number too.`]
      : [],
  };
}

/** A title that brings markers of its own replaces the old ones. */
function withMarkers(written: string, title: string): string {
  const [first, old, last] = splitMarkers(written);
  return old === '' || splitMarkers(title)[1] !== title ? title : first + title + last;
}

/** In reStructuredText, the lines around a title must be as long as it is. Those that fitted it go on fitting. */
function withRules(heading: HeadingMark, rule: string, title: Change): Change[] {
  const overlined = heading.writtenAt > 0;
  const inset = overlined ? 2 * Math.max(0, heading.writtenAt - rule.length - 1) : 0;
  const needed = widthOf(title.insert) + inset;
  const fitted = rule.length === widthOf(heading.written) + inset;
  const line = rule[0]!.repeat(fitted ? needed : Math.max(needed, rule.length));
  const under = { from: title.to, to: heading.to, insert: `\n${line}` };
  const over = { from: heading.from, to: heading.from + rule.length, insert: line };
  return overlined ? [over, title, under] : [title, under];
}
