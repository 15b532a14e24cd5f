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

const kindOf = (item: Item): SymbolKind => kinds.get(item.kind) ?? SymbolKind.Object;

function nested(source: Source, items: readonly Item[]): DocumentSymbol[] {
  return items.map((item) => {
    const at = source.text.slice(item.from, Math.min(item.to, item.from + 500)).indexOf(item.name);
    const name =
      at < 0
        ? { from: item.from, to: item.from }
        : { from: item.from + at, to: item.from + at + item.name.length };
    return {
      name: nameOf(item),
      detail: item.signature,
      kind: kindOf(item),
      range: source.lines.rangeOf(item),
      selectionRange: source.lines.rangeOf(name),
      children: nested(source, item.children),
    };
  });
}

function information(source: Source, uri: string, { item, container }: FlatSymbol): SymbolInformation {
  return {
    name: nameOf(item),
    kind: kindOf(item),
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
        const flatOnly =
          session.initialization?.capabilities?.textDocument?.documentSymbol
            ?.hierarchicalDocumentSymbolSupport === false;
        const items = await yielding(() => outline(source));
        if (!flatOnly) return nested(source, items);
        return flatten(items).map((symbol) => information(source, uri, symbol));
      }),
  );

  connection.onRequest(
    'workspace/symbol',
    ({ query, workDoneToken }: { query: string; workDoneToken?: string }, token) =>
      respond(parts, session, { token, workDoneToken }, async (job) => {
        const found = await findSymbols(parts, session.client, String(query ?? ''), job);
        return found.map((symbol) => information(symbol.source, pathToFileURL(symbol.real).href, symbol));
      }),
  );
}
