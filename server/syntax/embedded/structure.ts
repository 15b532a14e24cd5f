// The structure of a file together with that of the languages inside it.
import { ordered } from '../../text/changes.ts';
import { contains } from '../../text/lines.ts';
import type { Item, Structure } from '../items.ts';
import { outputsOf, preview, titleOf } from '../notebook/listing.ts';
import { regionAround, regionsOf, type Region } from './regions.ts';

/** Whether a region's declarations are symbols of its file. */
export function hasSymbols({ standing, language }: Region): boolean {
  return standing === 'code' && language.format === 'code';
}

/** `own` is that of the file's format, and `inner` that of any source. */
export function withRegions(own: Structure, inner: Structure): Structure {
  const itemsIn = (region: Region): Item[] =>
    inner
      .outline(region.source)
      .filter(({ kind }) => kind !== 'conflict')
      .map((item) => inFile(region, item));
  return {
    outline(source) {
      const regions = regionsOf(source);
      if (regions[0]?.cell) return regions.map((region) => cellItem(region, itemsIn));
      return regions
        .filter(hasSymbols)
        .reduce((items, region) => nested(items, region, itemsIn(region)), own.outline(source));
    },
    enclosing(source, span) {
      const regions = regionsOf(source);
      const region = regionAround(regions, span);
      const name =
        region && hasSymbols(region) ? inner.enclosing(region.source, region.toRegion(span)) : undefined;
      if (region?.cell) return `cell ${region.cell.number}${name ? `: ${name}` : ''}`;
      return name ?? own.enclosing(source, span);
    },
    problems: own.problems,
  };
}

function inFile(region: Region, item: Item): Item {
  return { ...item, ...region.toFile(item), children: item.children.map((child) => inFile(region, child)) };
}

/** Puts a region's items below the innermost item that holds it. */
function nested(items: readonly Item[], region: Region, added: readonly Item[]): readonly Item[] {
  const holder = items.find((item) => contains(item, region));
  if (!holder) return ordered([...items, ...added]);
  return items.map((item) =>
    item === holder ? { ...item, children: nested(item.children, region, added) } : item,
  );
}

function cellItem(region: Region, itemsIn: (region: Region) => Item[]): Item {
  const cell = region.cell!;
  const outputs = outputsOf(cell);
  const isProse = region.language.format === 'markdown';
  return {
    name: `cell ${cell.number}`,
    kind: 'cell',
    from: cell.from,
    to: cell.to,
    signature: `${titleOf(cell)}: ${preview(cell.code)}${outputs ? ` → ${outputs}` : ''}`,
    // On demand, as an outline within its budget may not come to them.
    get children() {
      if (isProse) return itemsIn(region);
      return hasSymbols(region) ? itemsIn(region) : [];
    },
  };
}
