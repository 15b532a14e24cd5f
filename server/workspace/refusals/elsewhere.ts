// What the rest of the workspace, and its past, can say about a miss.
import { basename } from 'node:path';
import { statOf } from '../../disk/files.ts';
import { walk } from '../../disk/walk.ts';
import { nameSimilarity } from '../../operations/names.ts';
import { quoteMatches } from '../../operations/quote/target.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import { field, filePath, joined, phrase, say } from '../../protocol/message.ts';
import { mapOffset } from '../../text/changes.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import type { Span } from '../../text/lines.ts';
import { shownPath, type Client, type FileRef } from '../access.ts';
import { difference, type Document } from '../document.ts';
import type { Elsewhere } from './report.ts';
import { filesBelow } from '../search/globs.ts';
import { scan, type SearchParts } from '../search/scan.ts';
import type { Parts } from '../parts.ts';

/** How long a search of other files may take. */
const SEARCH_MS = 250;
/** How long other files get when the named one holds nearly the same text. */
const SHORT_SEARCH_MS = 40;
/** A quote shorter than this is in other files by chance. */
const MIN_QUOTE_LENGTH = 12;

/** A missing file, with the paths most like it. */
export function missingFile(client: Client, { path }: FileRef): Refusal {
  const end = performance.now() + SEARCH_MS;
  const wanted = path.replaceAll('\\', '/').slice(-200);
  const alike: { path: string; score: number }[] = [];
  for (const real of walk(client.root, client.root)) {
    if (performance.now() > end) break;
    const name = nameSimilarity(basename(wanted), basename(real));
    if (name < 0.6 || !client.mayRead(real)) continue;
    const other = shownPath(client.root, real);
    alike.push({ path: other, score: name + nameSimilarity(wanted, other) });
  }
  const best = alike
    .sort((a, b) => b.score - a.score)
    .filter(({ score }) => score > 1.2 && score > alike[0]!.score - 0.2);
  const advice =
    best.length > 0
      ? say`Did you mean ${joined(
          best.slice(0, 3).map((file) => filePath(file.path)),
          ' or ',
        )}?`
      : say`An outline of the folder lists its files; ${field('create')} makes a new one.`;
  return new Refusal('no-such-file', 'There is no such file.', { path, advice });
}

/** Adds to a `not-found` that the quote matched an earlier version, or stands in another file. */
export async function withHints(
  parts: SearchParts & Pick<Parts, 'shown'>,
  client: Client,
  miss: Refusal,
  step: Step,
  place: FileRef,
  document: Document,
): Promise<Refusal> {
  const quote = step.oldText ?? step.hunk?.oldText;
  if (!quote?.trim() || step.within || quoteMatches(document.source, quote).length > 0) return miss;
  const earlier = inEarlierVersion(parts, miss, { step, quote }, place, document);
  if (earlier) return earlier;
  const near = (miss.details.candidates?.[0]?.similarity ?? 0) >= 0.85;
  const elsewhere = await findElsewhere(parts, client, quote, place, near ? SHORT_SEARCH_MS : SEARCH_MS);
  if (elsewhere.length === 0) return miss;
  const own = miss.details.candidates?.filter(({ similarity = 0 }) => similarity >= 0.7).slice(0, 1) ?? [];
  const files = [...new Set(elsewhere.map((candidate) => candidate.place.path))].join(' and ');
  // A near match in the file that was named is likelier to be meant than a copy somewhere else.
  return new Refusal('not-found', `The text is not in this file, but it is in ${files}.`, {
    candidates: [...own, ...elsewhere],
  });
}

/** The refusal for a quote that matches a version of the file that was shown before, if one does. */
function inEarlierVersion(
  { shown, root }: Pick<Parts, 'shown' | 'root'>,
  miss: Refusal,
  { step, quote }: { step: Step; quote: string },
  place: FileRef,
  document: Document,
): Refusal | undefined {
  for (const version of shown.versionsOf(place.real, shownPath(root, place.real))) {
    const earlier = version === document.content.version ? undefined : shown.recall(version, document);
    const [match] = earlier ? quoteMatches(earlier.source, quote) : [];
    if (!earlier || !match) continue;
    if (!step.at && wasReplaced(earlier, document, match, step.newText ?? step.hunk?.newText ?? '')) {
      return new Refusal(
        'already-applied',
        `The quoted text was there in version ${version}, and the new text now stands in its place.`,
        { version: document.content.version },
      );
    }
    const problem = say`${miss.problem} It matched ${phrase('earlierVersion', `the earlier version ${version}`)}, and the file has changed since.`;
    return new Refusal('not-found', problem, {
      ...miss.details,
      version: document.content.version,
      ...difference(earlier, document, 300),
    });
  }
  return undefined;
}

/** Whether `newText` stands where a span of an earlier version stood. */
function wasReplaced(earlier: Document, now: Document, span: Span, newText: string): boolean {
  const since = tighten(earlier.source.lines, diffLines(earlier.source.text, now.source.text));
  // The character before the span is followed, so that text put at its very start counts.
  const from = span.from > 0 ? mapOffset(since, span.from - 1) + 1 : 0;
  const place = now.source.text.slice(from, mapOffset(since, span.to));
  return place.replace(/\s+/g, '') === newText.replace(/\s+/g, '');
}

async function findElsewhere(
  parts: SearchParts,
  client: Client,
  quote: string,
  asked: FileRef,
  ms: number,
): Promise<Elsewhere[]> {
  if (quote.replace(/\s/g, '').length < MIN_QUOTE_LENGTH) return [];
  const words = [...new Set(quote.match(/(?<!\\)\b[A-Za-z_]\w{2,}/g))]
    .sort((a, b) => b.length - a.length)
    .slice(0, 6);
  const end = performance.now() + ms;
  const extension = /\.[^./]*$/.exec(asked.path)?.[0] ?? '';
  const found: Elsewhere[] = [];
  // Files of the same type come first, since the search may run out of time.
  for (const alike of [true, false]) {
    const stop = new AbortController();
    const includes = (real: string): boolean => {
      if (performance.now() > end) stop.abort();
      return (
        real.endsWith(extension) === alike && real !== asked.real && (statOf(real)?.size ?? 0) < 2_000_000
      );
    };
    try {
      for await (const { place, document } of scan(
        parts,
        client,
        { ...filesBelow(parts.root), includes },
        { signal: stop.signal },
      )) {
        const { source } = document;
        if (
          words.length > 0
            ? !words.every((word) => source.text.includes(word))
            : !source.text.includes(quote.trim())
        )
          continue;
        for (const { from, to } of quoteMatches(source, quote).slice(0, 2))
          found.push({ from, to, place, document, amend: { path: place.path } });
        if (found.length >= 3) break;
      }
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    }
    if (found.length > 0 || stop.signal.aborted) break;
  }
  return found.slice(0, 3);
}
