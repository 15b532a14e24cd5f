// Finds symbols by name in the whole workspace, for LSP's `workspace/symbol`.
import type { Item } from '../../syntax/items.ts';
import type { Source } from '../../syntax/source.ts';
import { outline } from '../../syntax/structure.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { Client } from '../access.ts';
import type { Job } from '../jobs.ts';
import { filesBelow } from '../search/globs.ts';
import { scan, type SearchParts } from '../search/scan.ts';

const MAX_SYMBOLS = 500;

export type SymbolParts = SearchParts;

export interface FlatSymbol {
  readonly item: Item;
  /** The name of the item that it is in. */
  readonly container?: string;
}

export interface FoundSymbol extends FlatSymbol {
  readonly real: string;
  readonly source: Source;
}

/** LSP clients reject a symbol with no name. */
export const nameOf = (item: Item): string => item.name.trim() || item.kind;

/** An outline as a list, each item before its children. */
export function flatten(items: readonly Item[], container?: string): FlatSymbol[] {
  return items.flatMap((item) => [{ item, container }, ...flatten(item.children, item.name)]);
}

/** The first symbols whose names contain `query`, in any case. */
export async function findSymbols(
  parts: SymbolParts,
  client: Client,
  query: string,
  job: Job,
): Promise<FoundSymbol[]> {
  const wanted = query.toLowerCase();
  const includes = (real: string): boolean =>
    ['code', 'markdown'].includes(parts.grammars.languageOf(real).format);
  const found: FoundSymbol[] = [];
  const files = { ...filesBelow(parts.root), includes };
  const words = query.match(/\w+/g) ?? [];
  for await (const { place, document } of scan(parts, client, files, job, { words, ignoreCase: true })) {
    const { source } = document;
    if (!source.text.toLowerCase().includes(wanted)) continue;
    for (const symbol of flatten(await yielding(() => outline(source)))) {
      if (nameOf(symbol.item).toLowerCase().includes(wanted))
        found.push({ ...symbol, real: place.real, source });
      if (found.length === MAX_SYMBOLS) return found;
    }
  }
  return found;
}
