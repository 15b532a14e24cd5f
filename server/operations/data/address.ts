// What a target names before any key is followed: its documents, and its path.
import { field, say } from '../../protocol/message.ts';
import { documentNames, documentsOf } from '../../syntax/data/documents.ts';
import { formatSyntax } from '../../syntax/data/formats.ts';
import { childrenNamed, type DataNode } from '../../syntax/data/node.ts';
import { parsePath, type Segment } from '../../syntax/data/path.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import { counted } from '../../text/plural.ts';
import { actionsOf } from '../actions.ts';
import { clip } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';
import { formatRules } from './formats.ts';
import { isBare, passes } from './resolve.ts';

export interface Address {
  /** The file's tree, with only the documents that the target picks as its roots. */
  readonly tree: DataTree;
  readonly path: readonly Segment[];
}

const LISTED_DOCUMENTS = 20;

export function addressOf(whole: DataTree, step: Step): Address | Refusal {
  const { symbol = '', document } = step;
  const named = namedDocument(whole, symbol);
  // Where keys do not nest, a name such as `servers[0].host` is one key.
  const isOneKey = formatRules[whole.format].textDepth === 1 && /^[^["'*]/.test(symbol);
  const path = isOneKey ? [{ key: symbol, bare: false }] : parsePath(named?.rest ?? symbol);
  if (!path)
    return new Refusal('not-found', `${clip(symbol, 120)} is not a key path.`, {
      advice: 'Write it like a.b[0], a[name=x] or a[*], with an odd key in quotes: exports["./a.js"].',
    });
  let roots = document === undefined ? undefined : pickedDocuments(whole, document);
  if (named) roots = (roots ?? whole.roots).filter((root) => root === named.root);
  // Records that have been picked are plain JSON values.
  const format = formatSyntax[whole.format].records ?? whole.format;
  // An edit without `all` may mean to create the key "*", so it must not go to another.
  const starred = step.all === true || actionsOf(step).length === 0;
  return {
    tree: roots ? { ...whole, format, roots } : whole,
    path: path.map((segment) =>
      starred && isBare(segment) && segment.key === '*' ? { selector: '*' } : segment,
    ),
  };
}

/**
 * The document whose name in the outline starts a path, as in `Deployment/web.spec` or `document 2.spec`.
 * A name of that form that no document has gives no `root`, so that it never becomes a new key.
 */
function namedDocument(tree: DataTree, symbol: string): { root?: DataNode; rest: string } | undefined {
  const { roots } = tree;
  if (!formatRules[tree.format].hasStreams) return undefined;
  const hasKey = (key: string): boolean => roots.some((root) => childrenNamed(root, key).length > 0);
  const first = symbol.split(/[.[]/, 1)[0]!;
  const number = /^document (\d+)$/.exec(first)?.[1];
  const isName = number !== undefined || (/^[A-Z]\w*\/./.test(first) && hasKey('kind'));
  if (hasKey(first) || hasKey(symbol) || (!isName && roots.length < 2)) return undefined;
  const after = (name: string): string => symbol.slice(name.length).replace(/^\./, '');
  if (number !== undefined) return { root: roots[Number(number) - 1], rest: after(first) };
  const [longest] = documentNames(tree)
    .map((name, i) => ({ name, root: roots[i] }))
    .filter(({ name }) => symbol.startsWith(name) && /^[.[]?$/.test(symbol.charAt(name.length)))
    .sort((a, b) => b.name.length - a.name.length);
  if (longest) return { root: longest.root, rest: after(longest.name) };
  return isName ? { rest: '' } : undefined;
}

function pickedDocuments(tree: DataTree, document: NonNullable<Step['document']>): readonly DataNode[] {
  const all = documentsOf(tree);
  if (typeof document === 'number') return all.slice(document - 1, document);
  const tests = Object.entries(document).map(([name, value]) => ({
    path: parsePath(name) ?? [{ key: name, bare: false }],
    value: String(value),
  }));
  return all.filter((root) => tests.every((test) => passes(tree, root, test)));
}

export function noDocument(tree: DataTree, { document, symbol }: Step): Refusal {
  const count = counted(documentsOf(tree).length, 'document');
  const names = tree.roots.length > 1 ? documentNames(tree) : [];
  const listed = names.slice(0, LISTED_DOCUMENTS).map((name, i) => `${i + 1} ${clip(name, 80)}`);
  const more = names.length > listed.length ? ', …' : '';
  return new Refusal(
    'not-found',
    `No document ${clip(JSON.stringify(document ?? symbol), 120)}: the file has ${count}${listed.length > 0 ? ': ' : ''}${listed.join(', ')}${more}.`,
    {
      advice: say`Give ${field('document')} its number, or key paths with their values, such as "metadata.name".`,
    },
  );
}
