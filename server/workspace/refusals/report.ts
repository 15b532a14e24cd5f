// Refusals as clients get them: a message that makes the next try certain, and the same as data.
import { clip, estimateTokens, lineRange, listing } from '../../operations/listing.ts';
import type { Candidate, Refusal } from '../../operations/refusal.ts';
import type { CandidateData, RefusalData } from '../../protocol/refusals.ts';
import { enclosing } from '../../syntax/structure.ts';
import type { FileRef } from '../access.ts';
import type { Offer, Offered } from '../history/shown.ts';
import type { Document } from '../documents/document.ts';
import type { Workspace } from '../workspace.ts';

/** Estimated tokens for each failed edit. */
const BUDGET = 390;
/** Random letters cost up to this many tokens more than the words that they are estimated as. */
const ID_TOKENS = 4;
const LISTED_CANDIDATES = 50;
const LISTED_FAILURES = 50;

/** A candidate in another document than the one that was asked. */
export interface Elsewhere extends Candidate {
  readonly place: FileRef;
  readonly document: Document;
}

export interface Failure {
  readonly refusal: Refusal;
  readonly edit?: number;
  readonly part?: number;
  /** How to call the step, when the transaction has several. */
  readonly name?: string;
  readonly place?: FileRef;
  /** The version that the candidates lie in. */
  readonly document?: Document;
}

/** A refusal, ready to be sent. It has no data when the params were at fault. */
export class RefusalReport {
  constructor(
    readonly message: string,
    readonly data?: RefusalData,
  ) {}
}

/** `writing` is given for a request that would have written, with its transaction if that can be run again. */
export function refuse(
  workspace: Workspace,
  all: readonly Failure[],
  writing?: Partial<Omit<Offer, 'candidates'>>,
): RefusalReport {
  const malformed = all.find(({ refusal }) => refusal.reason === 'invalid-params');
  const failures = malformed
    ? [malformed]
    : all.toSorted((a, b) => (a.edit ?? 0) - (b.edit ?? 0)).slice(0, LISTED_FAILURES);
  const candidates = failures.map(candidatesOf);
  const offerId =
    writing?.params &&
    offer(workspace, failures, candidates, { params: writing.params, accepted: writing.accepted ?? [] });
  let offered = 0;
  const [first, ...others] = failures.map((failure, i) =>
    describe(workspace, failure, candidates[i]!, () => (offerId ? `${offerId}${offered++}` : undefined)),
  );
  const { message, ...data } = first!;
  const unlisted =
    !malformed && all.length > failures.length ? [`${all.length - failures.length} more edits failed.`] : [];
  const closing = writing && data.reason !== 'outcome-unknown' ? ['Nothing was written.'] : [];
  const text = [message, ...others.map((other) => other.message), ...unlisted, ...closing].join('\n');
  if (malformed) return new RefusalReport(text);
  workspace.count('refusals', data.reason);
  return new RefusalReport(text, others.length > 0 ? { ...data, others } : data);
}

function candidatesOf({ refusal, place, document }: Failure): Elsewhere[] {
  const candidates = (refusal.details.candidates ?? []).slice(0, LISTED_CANDIDATES);
  return candidates
    .map((candidate) => ({ place, document, ...candidate }))
    .filter((candidate): candidate is Elsewhere => !!candidate.place && !!candidate.document);
}

function offer(
  workspace: Workspace,
  failures: readonly Failure[],
  candidates: readonly Elsewhere[][],
  transaction: Omit<Offer, 'candidates'>,
): string | undefined {
  const offered = failures.flatMap(({ edit = 0, part = 0, refusal }, i) =>
    candidates[i]!.map(({ from, to, amend, document }): Offered => ({
      edit,
      part,
      level: refusal.details.level ?? 0,
      from,
      to,
      amend,
      version: document.content.version,
    })),
  );
  for (const [document, { real }] of new Map(
    candidates.flat().map(({ document, place }) => [document, place]),
  ))
    workspace.archive.show(real, document);
  return offered.length > 0 ? workspace.archive.offer({ ...transaction, candidates: offered }) : undefined;
}

function describe(
  workspace: Workspace,
  failure: Failure,
  places: readonly Elsewhere[],
  nextId: () => string | undefined,
): RefusalData & { message: string } {
  const { refusal, edit, name, place, document } = failure;
  const { problem, details } = refusal;
  const path = details.path ?? place?.path;
  const candidates = places.map((candidate): CandidateData => {
    const { source } = candidate.document;
    return {
      id: nextId(),
      path: candidate.place.path,
      lines: source.lines.covering(candidate),
      range: source.lines.rangeOf(candidate),
      enclosing: candidate.label ?? enclosing(source, candidate),
      text: clip(source.text.slice(candidate.from, candidate.to), 4000),
      diff: candidate.diff,
    };
  });
  if (details.version && place && document?.content.version === details.version)
    workspace.archive.show(place.real, document);
  const opening = `${[name, path && clip(path, 200)].filter(Boolean).join(', ')}${name || path ? ': ' : ''}${problem}`;
  const accept =
    candidates[0]?.id &&
    `To use ${candidates.length > 1 ? 'one' : 'it'}, send {"accept": "${candidates.length > 1 ? '<id>' : candidates[0].id}"} as the edit.`;
  const advice =
    (accept
      ? details.advice
      : details.advice?.replace(/^Or (\w)/, (_, letter: string) => letter.toUpperCase())) ?? '';
  const force =
    details.forcible && !/force/.test(problem + advice)
      ? 'If it is meant, send it again with "force": true.'
      : '';
  const closing = [accept, advice, force].filter(Boolean).join(' ');
  const room = BUDGET - estimateTokens(`${opening}${closing}${details.diff ?? ''}`);
  const total = details.candidates?.length ?? 0;
  const shown =
    refusal.reason === 'ambiguous'
      ? listMatches(candidates, places, path, room)
      : listNearest(candidates, places, path, room);
  const more =
    refusal.reason === 'ambiguous' && total > shown.length
      ? `[${total - shown.length} more: locate lists them all]`
      : '';
  return {
    message: [opening, ...shown, more, details.diff, closing].filter(Boolean).join('\n'),
    reason: refusal.reason === 'invalid-params' ? 'invalid-pattern' : refusal.reason,
    path,
    edit,
    version: details.version,
    candidates: candidates.length > 0 ? candidates : undefined,
    diff: details.diff,
    problem,
    advice: advice || undefined,
    forcible: details.forcible,
  };
}

function heading({ id, path, lines, enclosing }: CandidateData, asked: string | undefined): string {
  return `${id ? `[${id}] ` : ''}${path === asked ? '' : `${path} `}${lineRange(lines)}${enclosing ? `, in ${clip(enclosing, 80)}` : ''}`;
}

/** Matches are alike, so what tells them apart is where they are. Their first lines are shown if all fit. */
function listMatches(
  candidates: readonly CandidateData[],
  places: readonly Elsewhere[],
  asked: string | undefined,
  room: number,
): string[] {
  const firstLine = ({ lines, range }: CandidateData, i: number): string =>
    clip(places[i]!.document.source.lines.line(lines[0]), 100, range.start.character).trim();
  const full = candidates.map((candidate, i) => `${heading(candidate, asked)}: ${firstLine(candidate, i)}`);
  if (estimateTokens(full.join('\n')) + ID_TOKENS * full.length <= room) return full;
  let left = room;
  return candidates
    .map((candidate) => heading(candidate, asked))
    .filter((line, i) => (left -= estimateTokens(line) + ID_TOKENS + 1) > 0 || i < 2);
}

/** The best candidate gets most of the room, for its true text. */
function listNearest(
  candidates: readonly CandidateData[],
  places: readonly Elsewhere[],
  asked: string | undefined,
  room: number,
): string[] {
  const blocks: string[] = [];
  let left = room;
  for (const [i, candidate] of candidates.entries()) {
    const title = heading(candidate, asked);
    if (i > 0 && left < estimateTokens(title) + 15) break;
    const share =
      i === 0
        ? Math.max(60, left - 20 * Math.min(2, candidates.length - 1))
        : left / Math.min(2, candidates.length - i);
    const diff = candidate.diff
      ? `Difference, as [-quoted-]{+in the file+}:\n${clip(candidate.diff, Math.floor(share))}`
      : '';
    const text = listing(
      places[i]!.document.source.lines,
      candidate.lines,
      share - estimateTokens(title + diff) - 10,
    );
    const block =
      [
        [`${title}:`, text, diff],
        [`${title}:`, diff || text],
      ]
        .map((parts) => parts.filter(Boolean).join('\n'))
        .find((block) => i === 0 || estimateTokens(block) <= left) ?? title;
    blocks.push(block);
    left -= estimateTokens(block) + 1;
  }
  return blocks;
}
