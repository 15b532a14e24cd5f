// LSP's document and workspace symbols, from the same outlines as `stet/outline`.
import { pathToFileURL } from 'node:url';
import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver';
import { Refusal } from '../operations/refusal.ts';
import type { Source } from '../syntax/source.ts';
import { outline } from '../syntax/structure.ts';
import { yielding } from '../syntax/yielding.ts';
import type { Item } from '../syntax/items.ts';
import { openDocument, type OpenParts } from '../workspace/requests/open.ts';
import {
  findSymbols,
  flatten,
  nameOf,
  type FlatSymbol,
  type SymbolParts,
} from '../workspace/requests/symbols.ts';
import { respond, type RespondParts } from './respond.ts';
import type { Session } from './session.ts';

const kinds = new Map<string, SymbolKind>([
  ...Object.entries(SymbolKind).map(([name, kind]): [string, SymbolKind] => [name.toLowerCase(), kind]),
  ['heading', SymbolKind.String],
  ['section', SymbolKind.String],
  ['table', SymbolKind.Array],
  ['type', SymbolKind.TypeParameter],
  ['trait', SymbolKind.Interface],
  ['protocol', SymbolKind.Interface],
  ['macro', SymbolKind.Function],
]);

/** Stand-ins from LSP's first 18 kinds, which are all that a client with no `valueSet` knows. */
const olderKinds = new Map<SymbolKind, SymbolKind>([
  [SymbolKind.Key, SymbolKind.Property],
  [SymbolKind.EnumMember, SymbolKind.Constant],
  [SymbolKind.Struct, SymbolKind.Class],
  [SymbolKind.Operator, SymbolKind.Function],
  [SymbolKind.TypeParameter, SymbolKind.Class],
]);

/** What a client said at `initialize` about one of the two requests. */
type Support = { symbolKind?: { valueSet?: SymbolKind[] } } | undefined;

function kindOf(item: Item, support: Support): SymbolKind {
  const kind = kinds.get(item.kind) ?? SymbolKind.Object;
  if (kind <= SymbolKind.Array || support?.symbolKind?.valueSet) return kind;
  return olderKinds.get(kind) ?? SymbolKind.Variable;
}

/** Where a name first stands as a whole word: in `export const e`, that is not the `e` of `export`. */
function indexOfName(head: string, name: string): number {
  const isWord = (character = ''): boolean => /[\p{L}\p{N}_$]/u.test(character);
  for (let at = head.indexOf(name); at >= 0 && name; at = head.indexOf(name, at + 1))
    if (!isWord(head[at - 1]) && !isWord(head[at + name.length])) return at;
  return head.indexOf(name);
}

function nested(source: Source, items: readonly Item[], support: Support): DocumentSymbol[] {
  return items.map((item) => {
    const at = indexOfName(source.text.slice(item.from, Math.min(item.to, item.from + 500)), item.name);
    const name =
      at < 0
        ? { from: item.from, to: item.from }
        : { from: item.from + at, to: item.from + at + item.name.length };
    return {
      name: nameOf(item),
      detail: item.signature,
      kind: kindOf(item, support),
      range: source.lines.rangeOf(item),
      selectionRange: source.lines.rangeOf(name),
      children: nested(source, item.children, support),
    };
  });
}

function information(
  source: Source,
  uri: string,
  { item, container }: FlatSymbol,
  support: Support,
): SymbolInformation {
  return {
    name: nameOf(item),
    kind: kindOf(item, support),
    location: { uri, range: source.lines.rangeOf(item) },
    containerName: container,
  };
}

export function serveSymbols(session: Session, parts: OpenParts & SymbolParts & RespondParts): void {
  const { connection } = session;

  connection.onRequest(
    'textDocument/documentSymbol',
    ({ textDocument: { uri } }: { textDocument: { uri: string } }, token) =>
      respond(parts, session, { token }, async () => {
        const opened = await openDocument(parts, session.client, { uri });
        if (opened instanceof Refusal) return null;
        const { source } = opened.document;
        const support = session.initialization?.capabilities?.textDocument?.documentSymbol;
        const items = await yielding(() => outline(source));
        if (support?.hierarchicalDocumentSymbolSupport) return nested(source, items, support);
        return flatten(items).map((symbol) => information(source, uri, symbol, support));
      }),
  );

  connection.onRequest(
    'workspace/symbol',
    ({ query, workDoneToken }: { query: string; workDoneToken?: string }, token) =>
      respond(parts, session, { token, workDoneToken }, async (job) => {
        const found = await findSymbols(parts, session.client, String(query ?? ''), job);
        const support = session.initialization?.capabilities?.workspace?.symbol;
        return found.map((symbol) =>
          information(symbol.source, pathToFileURL(symbol.real).href, symbol, support),
        );
      }),
  );
}
