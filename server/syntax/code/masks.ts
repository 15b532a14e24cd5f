// Texts for the parser's eyes only. Each has the length and the lines of the real one, so its offsets hold there.
import { applyChanges, withoutOverlaps, type Change } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import type { Source } from '../source.ts';
import { readSource } from '../tokens.ts';
import type { OutlineRules } from './rules.ts';

/** The changes that hide what a grammar misreads, such as the macro in `class API Panel`. */
export function masksOf(text: string, { masks }: OutlineRules): Change[] {
  const found = masks.flatMap(({ regex, fill }) =>
    [...text.matchAll(regex)].flatMap(({ indices }) => {
      const parts = indices!.length > 1 ? indices!.slice(1) : indices!;
      return parts.flatMap((part) => (part ? blanked(text, { from: part[0], to: part[1] }, fill) : []));
    }),
  );
  return withoutOverlaps(found);
}

export function blanked(text: string, { from, to }: Span, fill = ''): Change {
  return { from, to, insert: fill + text.slice(from + fill.length, to).replace(/[^\n]/g, ' ') };
}

/** A source that is parsed from scratch. Around an error, an incremental parse depends on the texts before it. */
export function masked(source: Source, masks: readonly Change[]): Source {
  return source.withText(applyChanges(source.text, masks));
}

/** What lies between a pair of braces. */
export interface Block extends Span {
  readonly blocks: Block[];
}

/** The outermost blocks of a text, by its lexer. Nothing if its braces do not pair. */
export function blocksOf(source: Source): Block[] | undefined {
  const reader = readSource(source);
  const open: { from: number; blocks: Block[] }[] = [{ from: 0, blocks: [] }];
  for (const { index } of source.text.matchAll(/[{}]/g)) {
    const kind = reader.at(index)?.kind;
    if (kind === 'open') open.push({ from: index + 1, blocks: [] });
    if (kind !== 'close') continue;
    const block = { ...open.pop()!, to: index };
    if (open.length === 0) return undefined;
    open.at(-1)!.blocks.push(block);
  }
  return open.length === 1 ? open[0]!.blocks : undefined;
}
