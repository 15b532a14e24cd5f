// What refers to what in a document: labels to their definitions, and links to the anchors of headings.
import type { Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import type { Analysis, Source } from '../source.ts';
import { labelKey } from './extensions.ts';
import { plainText } from './inline.ts';
import { contents, countBefore, isWithin } from './sections.ts';
import { isUnderlined } from '../prose.ts';

/** An explicit id or a tool's marker in a heading: `{#id}`, `<a name="id"></a>`, `<!-- omit in toc -->`, `^block`. */
const MARKER =
  /\\?\{(?::|\s*[#.]|\s*\/\*|-(?=\})|%\s*[#.])[^{}]*\}|\{\{#[\w-]+\}\}|(?<=\s):id=[\w-]+|<Badge\s[^<>]*\/>|\[#[\w-]+\]|<!--.*?-->|<(a|span)\s[^<>]*\b(?:id|name)=[^<>]*(?:\/>|>\s*<\/\1>)|(?<=\s)\^[\w-]+/;
const LAST_MARKERS = new RegExp(`(?:\\s*(?:${MARKER.source}))+$`);
const FIRST_MARKERS = new RegExp(`^(?:(?:${MARKER.source})\\s*)+`);
const LONGEST_TITLE = 1000;
const EXPLICIT_ID = /[{[](?::|%|\s*\/\*)?\s*#([\w:.-]+)|<\w+\s[^<>]*?\b(?:id|name)=["']?([^\s"'<>]+)/g;
/** A reference, or the tag of an MDX component. */
const LABEL_USE = /\[((?:[^[\]\\]|\\.){1,999})\](?!\()|(<[A-Z]\w*)/g;
const UNDERLINED_LABEL_USE = /`([^`]+)`_|\[([^\]\s]+)\]_|\|([^|\n]+)\||(?<![\w.-])([\w.-]+?)_(?!\w)/g;
/** Each way captures the file, which may be empty, and then the fragment. */
const LINK =
  /(?:\]\(<?|\]:[ \t]*<?|\b(?:href|to)=["'])([^\s#()<>"']*)#([^\s()<>"']+)|\[\[([^[\]#|\n]*)#([^[\]|\n]+?)\\?(?:\||\]\])/g;

/** A heading as it is written, cut into the markers before its title, the title, and the markers after it. */
export function splitMarkers(written: string): [string, string, string] {
  if (written.length > LONGEST_TITLE) return ['', written, ''];
  const last = LAST_MARKERS.exec(written)?.[0] ?? '';
  const rest = written.slice(0, written.length - last.length);
  const first = FIRST_MARKERS.exec(rest)?.[0] ?? '';
  return [first, rest.slice(first.length), last];
}

/** The anchor that GitHub gives a title. */
function slugOf(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}_ -]/gu, '')
    .replaceAll(' ', '-');
}

/** Every fragment that leads somewhere in a document, in lower case. */
export function anchorsOf(source: Source): Set<string> {
  const anchors = new Set<string>();
  const repeats = new Map<string, number>();
  for (const { heading } of source.get(contents).sections) {
    const slug = slugOf(plainText(splitMarkers(heading.written)[1]));
    const earlier = repeats.get(slug) ?? 0;
    repeats.set(slug, earlier + 1);
    anchors.add(earlier > 0 ? `${slug}-${earlier}` : slug);
  }
  for (const [, marked, attribute] of source.text.matchAll(EXPLICIT_ID))
    anchors.add((marked ?? attribute!).toLowerCase());
  return anchors;
}

export interface AnchorLink extends Span {
  /** As it is written. Empty for the document itself. */
  readonly file: string;
  /** In the form of `anchorsOf`. */
  readonly anchor: string;
  /** A wikilink names a file wherever it is, and a heading by its title. */
  readonly wiki: boolean;
}

export function anchorLinks(source: Source): AnchorLink[] {
  return [...source.text.matchAll(LINK)]
    .filter(({ index }) => !isWithin(source.get(contents).extensions.verbatim, index))
    .map(({ index, 0: whole, 1: file, 2: fragment, 3: note, 4: title }) => ({
      from: index,
      to: index + whole.length,
      file: unescaped(file ?? note!),
      anchor: fragment === undefined ? slugOf(title!.trim()) : unescaped(fragment).toLowerCase(),
      wiki: fragment === undefined,
    }));
}

function unescaped(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** Where each label is used. */
export const labelUses: Analysis<ReadonlyMap<string, readonly number[]>> = {
  compute(source) {
    const { verbatim, definitions } = source.get(contents).extensions;
    const uses = new Map<string, number[]>();
    for (const hit of source.text.matchAll(isUnderlined(source) ? UNDERLINED_LABEL_USE : LABEL_USE)) {
      const label = labelKey(hit.slice(1).find(Boolean)!);
      const around = definitions[countBefore(definitions, hit.index + 1) - 1];
      const isOwn = around?.label === label && hit.index < around.to;
      if (!isOwn && !isWithin(verbatim, hit.index)) addTo(uses, label, hit.index);
    }
    return uses;
  },
};
