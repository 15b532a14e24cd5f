// Notes the links to the anchors that a transaction takes from a Markdown file, as by renaming a heading.
import { posix } from 'node:path';
import { filePath, joined, say, type Message } from '../../protocol/message.ts';
import { anchorLinks, anchorsOf, type AnchorLink } from '../../syntax/markdown/links.ts';
import type { Source } from '../../syntax/source.ts';
import { yielding } from '../../syntax/yielding.ts';
import { counted } from '../../text/plural.ts';
import type { Job } from '../jobs.ts';
import { filesBelow } from '../search/globs.ts';
import { scan, type SearchParts } from '../search/scan.ts';
import type { Draft } from './drafts.ts';
import type { Planning } from './planning.ts';

const LISTED_LINKS = 8;
/** A line that may be a heading, its underline, or an explicit anchor. */
const MAY_HOLD_ANCHOR = /^[ \t>]*(?:#|[-=]+[ \t]*$)|\{[:\s]*#|\b(?:id|name)=/m;

interface Lost {
  readonly draft: Draft;
  readonly anchors: ReadonlySet<string>;
  /** The anchors that are new in the file. */
  readonly gained: readonly string[];
  readonly links: Message[];
}

export async function noteBrokenLinks(
  parts: SearchParts,
  { drafts, client }: Planning,
  job: Job,
): Promise<void> {
  const { touched } = drafts;
  const lost = await yielding(() => touched.flatMap(lostAnchors));
  if (lost.length === 0) return;
  const lookIn = async (path: string, source: Source): Promise<void> => {
    if (source.language.format !== 'markdown') return;
    for (const link of await yielding(() => anchorLinks(source))) {
      const own = lost.find(
        ({ draft, anchors }) => anchors.has(link.anchor) && leadsTo(link, path, draft.place.path),
      );
      own?.links.push(say`${filePath(path)}:${source.lines.numberAt(link.from)} (#${link.anchor})`);
    }
  };
  for (const { place, document } of touched) if (document) await lookIn(place.path, document.source);
  const seen = new Set(touched.map(({ place }) => place.real));
  const words = [lost.flatMap(({ draft }) => namesOf(draft.place.path)), ['#']];
  for await (const { place, document } of scan(parts, client, filesBelow(parts.root), job, { words }))
    if (!seen.has(place.real)) await lookIn(place.path, document.source);
  for (const each of lost) if (each.links.length > 0) each.draft.note(noteOn(each));
}

function lostAnchors(draft: Draft): Lost[] {
  const { base, document, changes } = draft;
  if (!base || document?.source.language.format !== 'markdown') return [];
  const { text, lines } = base.source;
  const mayLose = changes.some(({ from, to }) =>
    MAY_HOLD_ANCHOR.test(text.slice(lines.start(lines.numberAt(from)), lines.start(lines.numberAt(to) + 2))),
  );
  if (!mayLose) return [];
  const before = anchorsOf(base.source);
  const after = anchorsOf(document.source);
  const anchors = new Set([...before].filter((anchor) => !after.has(anchor)));
  const gained = [...after].filter((anchor) => !before.has(anchor));
  return anchors.size > 0 ? [{ draft, anchors, gained, links: [] }] : [];
}

/** A path as a site's links spell it: with no extension, and a folder for its index. */
function pageOf(path: string): string {
  return path
    .replace(/\.[a-z]+$/i, '')
    .replace(/(?:^|\/)(?:_?index|readme)$/i, '')
    .replace(/\/$|^\.\/?$/, '');
}

/** Words of which a link to the file from another has one. */
function namesOf(path: string): string[] {
  const names = [posix.parse(path).name, posix.basename(pageOf(path))].filter(Boolean);
  return [...new Set(names.flatMap((name) => [name, encodeURIComponent(name)]))];
}

function leadsTo({ file, wiki }: AnchorLink, from: string, target: string): boolean {
  if (file === '') return from === target;
  const page = pageOf(target);
  // A wikilink or a site's absolute path starts from a folder that stet does not know.
  if (!wiki && !file.startsWith('/')) return pageOf(posix.join(posix.dirname(from), file)) === page;
  return `/${page}`.endsWith(`/${pageOf(file).replace(/^\//, '')}`);
}

function noteOn({ anchors, gained, links }: Lost): Message {
  const more = links.length > LISTED_LINKS && ` and ${links.length - LISTED_LINKS} more`;
  const renamed = anchors.size === 1 && gained.length === 1 && ` The new anchor is #${gained[0]}.`;
  const count = counted(links.length, 'link leads', 'links lead');
  return say`${count} to an anchor that is gone: ${joined(links.slice(0, LISTED_LINKS), ', ')}${more}.${renamed}`;
}
