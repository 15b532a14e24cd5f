// Merge conflicts in an outline.
import { countBreaks, type Span } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import type { Item } from '../items.ts';
import type { Source } from '../source.ts';
import { conflictsOf } from './markers.ts';

/** Each is named by its `occurrence`. */
export function conflictItems(source: Source): Item[] {
  const side = (name: string, label: string, { from, to }: Span): string =>
    `${name}${label && ` (${label.slice(0, 40)})`} ${counted(countBreaks(source.text.slice(from, to)), 'line')}`;
  return conflictsOf(source).real.map(({ from, to, ours, base, theirs, markers }, i) => {
    const name = `conflict ${i + 1}`;
    const sides = [
      side('ours', markers[0]!.label, ours),
      ...(base ? [side('base', '', base)] : []),
      side('theirs', markers.at(-1)!.label, theirs),
    ];
    return { name, kind: 'conflict', from, to, signature: `${name}: ${sides.join(', ')}`, children: [] };
  });
}
