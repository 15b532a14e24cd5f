// XML's row in the table of formats: how a request's text is read as XML.
import type { DataTree } from '../../syntax/data/tree.ts';
import type { Entries } from './draft.ts';
import { rawMarkup } from './markup.ts';
import { parseSnippet } from './snippet.ts';
import type { FormatRules } from './writer.ts';
import { XmlWriter } from './xml-writer.ts';

export const xml: FormatRules = {
  hasNull: false,
  writer: (draft, text, unit) => new XmlWriter(draft, text, unit),
  // XML has no value apart from an element or an attribute, and `markup.ts` reads the text for those.
  readValue: () => undefined,
  readEntries,
};

function readEntries(_tree: DataTree, newText: string): Entries | undefined {
  const verbatim = rawMarkup(newText);
  // Named entities may be declared in the file's DOCTYPE, which the snippet lacks.
  const root = parseSnippet('xml', `<a>${verbatim.replace(/&(?=\w+;)/g, '&amp;')}</a>`);
  if (!root || String(root.value).trim() !== '') return undefined;
  return {
    verbatim,
    shapes: root.children.map(({ key }) => ({ key, kind: 'element', opaque: true, children: [] })),
  };
}
