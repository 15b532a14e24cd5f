// LSP's document and workspace symbols, from the same outlines as `stet/outline`.
import { pathToFileURL } from 'node:url';
import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver';
import { Refusal } from '../operations/refusal.ts';
import type { Source } from '../syntax/source.ts';
import { outline } from '../syntax/structure.ts';
import type { Item } from '../syntax/items.ts';
import { openDocument } from '../workspace/requests/read.ts';
import { filesBelow, scan } from '../workspace/documents/search.ts';
import { respond } from './requests.ts';
import type { Session } from './session.ts';

const MAX_WORKSPACE_SYMBOLS = 500;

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
/** Clients reject a symbol with no name. */
const nameOf = (item: Item): string => item.name.trim() || item.kind;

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

function flat(
  source: Source,
  uri: string,
  items: readonly Item[],
  containerName?: string,
): SymbolInformation[] {
  return items.flatMap((item) => [
    {
      name: nameOf(item),
      kind: kindOf(item),
      location: { uri, range: source.lines.rangeOf(item) },
      containerName,
    },
    ...flat(source, uri, item.children, item.name),
  ]);
}

export function serveSymbols(session: Session): void {
  const { connection, workspace } = session;

  connection.onRequest(
    'textDocument/documentSymbol',
    ({ textDocument: { uri } }: { textDocument: { uri: string } }, token) =>
      respond(session, { token }, async () => {
        const opened = await openDocument(workspace, session.client, { uri });
        if (opened instanceof Refusal) return null;
        const { source } = opened.document;
        const flatOnly =
          session.initialization?.capabilities?.textDocument?.documentSymbol
            ?.hierarchicalDocumentSymbolSupport === false;
        return flatOnly ? flat(source, uri, outline(source)) : nested(source, outline(source));
      }),
  );

  connection.onRequest(
    'workspace/symbol',
    ({ query, workDoneToken }: { query: string; workDoneToken?: string }, token) =>
      respond(session, { token, workDoneToken }, async (job) => {
        const wanted = String(query ?? '').toLowerCase();
        const found: SymbolInformation[] = [];
        const includes = (real: string): boolean =>
          ['code', 'markdown'].includes(workspace.grammars.languageOf(real).format);
        for await (const { place, document } of scan(
          workspace,
          session.client,
          { ...filesBelow(workspace.root), includes },
          job,
        )) {
          const { source } = document;
          if (!source.text.toLowerCase().includes(wanted)) continue;
          found.push(
            ...flat(source, pathToFileURL(place.real).href, outline(source))
              .filter(({ name }) => name.toLowerCase().includes(wanted))
              .slice(0, MAX_WORKSPACE_SYMBOLS),
          );
          if (found.length >= MAX_WORKSPACE_SYMBOLS) break;
        }
        return found.slice(0, MAX_WORKSPACE_SYMBOLS);
      }),
  );
}
