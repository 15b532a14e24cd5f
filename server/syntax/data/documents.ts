// The documents of a file: those of a YAML stream, the records of JSON Lines, or else its one value.
import { formatSyntax } from './formats.ts';
import { childrenNamed, type DataNode } from './node.ts';
import type { DataTree } from './tree.ts';

export function documentsOf({ format, roots }: DataTree): readonly DataNode[] {
  return formatSyntax[format].records ? (roots[0]?.children ?? []) : roots;
}

const names = new WeakMap<DataTree, string[]>();

/** A name for each root that no other has: `Deployment/web`, `Deployment/web (2)` or `document 3`. */
export function documentNames(tree: DataTree): readonly string[] {
  if (!names.has(tree)) {
    const counts = new Map<string, number>();
    const unique = tree.roots.map((root, i) => {
      const name = ownName(root) || `document ${i + 1}`;
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return count === 1 ? name : `${name} (${count})`;
    });
    names.set(tree, unique);
  }
  return names.get(tree)!;
}

function ownName(root: DataNode): string {
  const [metadata = root] = childrenNamed(root, 'metadata');
  const parts = [childrenNamed(root, 'kind')[0], childrenNamed(metadata, 'name')[0]];
  const texts = parts.flatMap((part) => (part?.kind === 'string' ? String(part.value) : []));
  return parts[0] && texts.every((text) => /^.{1,200}$/.test(text)) ? texts.join('/') : '';
}
