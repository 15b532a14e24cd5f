// What the rest of the workspace, and its past, can say about a miss.
import { basename } from 'node:path';
import { walk } from '../../disk/walk.ts';
import { nameSimilarity } from '../../operations/names.ts';
import { quoteMatches } from '../../operations/quote/target.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import { field, filePath, joined, phrase, say } from '../../protocol/message.ts';
import { yielding } from '../../syntax/yielding.ts';
import { mapOffset } from '../../text/changes.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import type { Span } from '../../text/lines.ts';
import { shownPath, type Client, type FileRef } from '../access.ts';
import { difference, type Document } from '../document.ts';
import { filesBelow } from '../search/globs.ts';
import type { SearchParts } from '../search/scan.ts';
import { search, type Found } from '../search/search.ts';
import type { Parts } from '../parts.ts';
import type { Elsewhere } from './candidates.ts';

/** How long a search for like paths may take, and one for a quote in other files. */
const PATHS_MS = 250;
const SEARCH_MS = 1000;
/** How long other files get when the named one holds nearly the same text. */
const SHORT_SEARCH_MS = 40;
/** A workspace of up to so many files is searched to the end, however busy the machine is. */
const ALWAYS_SEARCHED = 200;
const LISTED = 3;
/** A quote shorter than this is in other files by chance. */
const MIN_QUOTE_LENGTH = 12;
/** In characters. */
const LARGE_NOTEBOOK = 2_000_000;

/** A missing file, with the paths most like it. */
export function missingFile(client: Client, { path }: FileRef): Refusal {
  const end = performance.now() + PATHS_MS;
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
  // Its outputs would be searched loosely in every stored version, which holds others up for seconds.
  if (document.source.language.notebook && document.source.text.length > LARGE_NOTEBOOK) return miss;
  if (!quote?.trim() || step.within || (await firstMatch(document, quote))) return miss;
  const earlier = await inEarlierVersion(parts, miss, { step, quote }, place, document);
  if (earlier) return earlier;
  const near = (miss.details.candidates?.[0]?.similarity ?? 0) >= 0.85;
  const ms = near ? SHORT_SEARCH_MS : SEARCH_MS;
  const { found: elsewhere, cutShort } = await findElsewhere(parts, client, quote, place, ms);
  const caveat = cutShort && ' The search for it in other files was cut short.';
  if (elsewhere.length === 0) return new Refusal(miss.reason, say`${miss.problem}${caveat}`, miss.details);
  const own = miss.details.candidates?.filter(({ similarity = 0 }) => similarity >= 0.7).slice(0, 1) ?? [];
  const files = [...new Set(elsewhere.map((candidate) => candidate.place.path))].join(' and ');
  // A near match in the file that was named is likelier to be meant than a copy somewhere else.
  return new Refusal('not-found', say`The text is not in this file, but it is in ${files}.${caveat}`, {
    candidates: [...own, ...elsewhere],
  });
}

function firstMatch({ source }: Document, quote: string): Promise<Span | undefined> {
  return yielding(() => quoteMatches(source, quote)[0]);
}

/** The refusal for a quote that matches a version of the file that was shown before, if one does. */
async function inEarlierVersion(
  { shown, root }: Pick<Parts, 'shown' | 'root'>,
  miss: Refusal,
  { step, quote }: { step: Step; quote: string },
  place: FileRef,
  document: Document,
): Promise<Refusal | undefined> {
  for (const version of shown.versionsOf(place.real, shownPath(root, place.real))) {
    const earlier = version === document.content.version ? undefined : await shown.recall(version, document);
    const match = earlier && (await firstMatch(earlier, quote));
    if (!earlier || !match) continue;
    if (!step.at && wasReplaced(earlier, document, match, step.newText ?? step.hunk?.newText ?? '')) {
      return new Refusal(
        'already-applied',
        say`The quoted text was there in ${phrase('earlierVersion', `the earlier version ${version}`)}, and the new text now stands in its place.`,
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

/** The first places in other files that hold the quote, and whether time ran out before all were searched. */
async function findElsewhere(
  parts: SearchParts,
  client: Client,
  quote: string,
  asked: FileRef,
  ms: number,
): Promise<{ found: Elsewhere[]; cutShort: boolean }> {
  const found: Elsewhere[] = [];
  if (quote.replace(/\s/g, '').length < MIN_QUOTE_LENGTH) return { found, cutShort: false };
  let listed = 0;
  const includes = (real: string): boolean => {
    listed++;
    return real !== asked.real;
  };
  const stop = new AbortController();
  const timer = setInterval(() => listed > ALWAYS_SEARCHED && stop.abort(), ms);
  const take = async ({ place, document, matches }: Found): Promise<'enough' | undefined> => {
    for (const { from, to } of matches.slice(0, 2))
      found.push({ from, to, place, document, amend: { path: place.path } });
    return found.length >= LISTED ? 'enough' : undefined;
  };
  try {
    const query = { files: { ...filesBelow(parts.root), includes }, step: { oldText: quote } };
    const outcome = await search(parts, client, query, { signal: stop.signal }, take);
    return { found: found.slice(0, LISTED), cutShort: outcome instanceof Refusal };
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    return { found, cutShort: true };
  } finally {
    clearInterval(timer);
  }
}
