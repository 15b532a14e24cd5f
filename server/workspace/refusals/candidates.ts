// A refusal's candidates: as data, and as text that fits the refusal's budget.
import { clip, estimateTokens, lineRange, listing } from '../../operations/listing.ts';
import type { Candidate, Refusal } from '../../operations/refusal.ts';
import { CHARACTERS_PER_TOKEN } from '../../protocol/budget.ts';
import { filePath, joined, partsOf, render, say, type Message } from '../../protocol/message.ts';
import type { CandidateData } from '../../protocol/refusals.ts';
import { enclosing } from '../../syntax/structure.ts';
import type { FileRef } from '../access.ts';
import type { Document } from '../document.ts';

/** Random letters cost up to this many tokens more than the words that they are estimated as. */
const ID_TOKENS = 4;
/** From the sentence that leads up to some lines, or else from the first line break. */
const LISTING = /[^.\n]*:\n[^]*|\n[^]*/;

/** A candidate in another document than the one that was asked. */
export interface Elsewhere extends Candidate {
  readonly place: FileRef;
  readonly document: Document;
}

export function candidateData(candidate: Elsewhere, id: string | undefined): CandidateData {
  const { source } = candidate.document;
  return {
    id,
    path: candidate.place.path,
    lines: source.lines.covering(candidate),
    range: source.lines.rangeOf(candidate),
    enclosing: candidate.label ?? enclosing(source, candidate),
    text: clip(candidate.code ?? source.text.slice(candidate.from, candidate.to), 4000),
    diff: candidate.diff,
    wouldRefuse: refusalAt(candidate)?.sentReason,
  };
}

function refusalAt({ trial }: Candidate): Refusal | undefined {
  return trial === 'passed' ? undefined : trial;
}

/** Why the first of the matches that would be refused would be, and how many were not tried. */
export function trialSummary(candidates: readonly CandidateData[], places: readonly Elsewhere[]): Message {
  const index = places.findIndex(refusalAt);
  if (index < 0) return '';
  const parts = partsOf(refusalAt(places[index]!)!.problem);
  const last = parts.findIndex((part) => typeof part === 'string' && part.includes('\n'));
  // The lines that a problem goes on to show are left to that refusal itself.
  const opening = last < 0 ? parts : [...parts.slice(0, last), render([parts[last]!]).replace(LISTING, '')];
  const tried = places.filter(({ trial }) => trial).length;
  const untried = tried < places.length && `Only the first ${tried} were tried.`;
  return joined([say`With the match at ${lineRange(candidates[index]!.lines)}: ${opening}`, untried], ' ');
}

export function cost(message: Message): number {
  return estimateTokens(render(message));
}

/** Matches are alike, so what tells them apart is where they are. Their first lines are shown if all fit. */
export function listMatches(
  candidates: readonly CandidateData[],
  places: readonly Elsewhere[],
  asked: string | undefined,
  room: number,
): Message[] {
  const firstLine = ({ lines, range }: CandidateData, i: number): string =>
    places[i]!.code?.split('\n', 1)[0]!.slice(0, 100).toWellFormed() ??
    clip(places[i]!.document.source.lines.line(lines[0]), 100, range.start.character).trim();
  const full = candidates.map(
    (candidate, i) => say`${heading(candidate, asked)}: ${firstLine(candidate, i)}`,
  );
  if (cost(joined(full, '\n')) + ID_TOKENS * full.length <= room) return full;
  let left = room;
  return candidates
    .map((candidate) => heading(candidate, asked))
    .filter((line, i) => (left -= cost(line) + ID_TOKENS + 1) > 0 || i < 2);
}

/** The best candidate gets most of the room, for its true text. */
export function listNearest(
  candidates: readonly CandidateData[],
  places: readonly Elsewhere[],
  asked: string | undefined,
  room: number,
): Message[] {
  const blocks: Message[] = [];
  let left = room;
  for (const [i, candidate] of candidates.entries()) {
    const title = heading(candidate, asked);
    if (i > 0 && left < cost(title) + 15) break;
    const share =
      i === 0
        ? Math.max(60, left - 20 * Math.min(2, candidates.length - 1))
        : left / Math.min(2, candidates.length - i);
    const diff = candidate.diff
      ? `Difference, as [-quoted-]{+in the file+}:\n${clip(candidate.diff, Math.floor(share))}`
      : '';
    const text = listingOf(places[i]!, candidate, share - cost(say`${title}${diff}`) - 10);
    const full = joined([say`${title}:`, text, diff], '\n');
    const short = joined([say`${title}:`, diff || text], '\n');
    const block = [full, short].find((each) => i === 0 || cost(each) <= left) ?? title;
    blocks.push(block);
    left -= cost(block) + 1;
  }
  return blocks;
}

function heading(candidate: CandidateData, asked: string | undefined): Message {
  const { id, path, lines, enclosing, wouldRefuse } = candidate;
  const place = joined([id && `[${id}]`, path !== asked && filePath(path), lineRange(lines)], ' ');
  const named = enclosing ? say`${place}, in ${clip(enclosing, 80)}` : place;
  return wouldRefuse ? say`${named} (would be refused: ${wouldRefuse})` : named;
}

/** A notebook's code has no line numbers, since the file's are those of its JSON. */
function listingOf({ document, code }: Elsewhere, { lines }: CandidateData, budget: number): string {
  if (code === undefined) return listing(document.source.lines, lines, budget);
  return clip(code.trimEnd(), Math.max(40, Math.floor(budget * CHARACTERS_PER_TOKEN)));
}
