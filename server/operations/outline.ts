import { field, say, type Message } from '../protocol/message.ts';
import type { OutlineItem } from '../protocol/results.ts';
import type { Source } from '../syntax/source.ts';
import { outline } from '../syntax/structure.ts';
import type { Item } from '../syntax/items.ts';
import { estimateTokens } from './listing.ts';

export interface BoundedOutline {
  readonly items: OutlineItem[];
  readonly cost: number;
  readonly omitted?: Message;
  /** False when items were left out, and not only their signatures. */
  readonly hasAllItems: boolean;
}

/** A document's outline within `budget` tokens. Outer items come before inner ones, and names before signatures. */
export function boundedOutline(source: Source, budget: number, depth = Infinity): BoundedOutline {
  const items: OutlineItem[] = [];
  const kept: [Item, OutlineItem][] = [];
  let cost = 0;
  let omitted: Message | undefined;
  let level = outline(source).map((item): [Item, OutlineItem[]] => [item, items]);
  for (let reached = 1; level.length > 0 && reached <= depth && !omitted; reached++) {
    const next: typeof level = [];
    for (const [i, [item, siblings]] of level.entries()) {
      const { name, kind, columns, rows } = item;
      const lines = source.lines.covering(item);
      const price = 6 + estimateTokens([name, ...(columns ?? [])].join(', '));
      if (cost + price > budget) {
        omitted = say`${level.length - i} items at depth ${reached}, from line ${lines[0]} on, and all deeper ones: raise ${field('budget')}.`;
        break;
      }
      cost += price;
      const shown: OutlineItem = {
        name,
        kind,
        lines,
        ...(columns && { columns: [...columns], rows }),
        children: [],
      };
      siblings.push(shown);
      kept.push([item, shown]);
      for (const child of item.children) next.push([child, shown.children]);
    }
    level = next;
  }
  const signatures = kept.reduce((sum, [{ signature }]) => sum + estimateTokens(signature ?? ''), 0);
  const hasAllItems = omitted === undefined;
  if (cost + signatures > budget)
    return { items, cost, hasAllItems, omitted: omitted ?? say`Signatures: raise ${field('budget')}.` };
  for (const [{ signature }, shown] of kept) if (signature) shown.signature = signature;
  return { items, cost: cost + signatures, hasAllItems, omitted };
}
