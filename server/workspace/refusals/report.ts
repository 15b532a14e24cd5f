// Refusals as clients get them: a message that makes the next try certain, and the same as data.
import { clip } from '../../operations/listing.ts';
import type { Refusal } from '../../operations/refusal.ts';
import { withCatalog, type ToText } from '../../protocol/catalog.ts';
import {
  field,
  filePath,
  isPhrase,
  joined,
  mentions,
  partsOf,
  phrase,
  say,
  UNWRITTEN,
  type Message,
} from '../../protocol/message.ts';
import type { CandidateData, RefusalData } from '../../protocol/refusals.ts';
import { enclosing } from '../../syntax/structure.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { FileRef } from '../access.ts';
import type { Offer, Offered } from '../history/shown.ts';
import type { Document } from '../document.ts';
import type { Parts } from '../parts.ts';
import { candidateData, cost, listMatches, listNearest, trialSummary, type Elsewhere } from './candidates.ts';

/** Estimated tokens for each failed edit. */
const BUDGET = 390;
const LISTED_CANDIDATES = 50;
const LISTED_FAILURES = 50;
const PATH_LENGTH = 200;

export interface Failure {
  readonly refusal: Refusal;
  readonly edit?: number;
  readonly part?: number;
  /** How to call the step, when the transaction has several. */
  readonly name?: Message;
  readonly place?: FileRef;
  /** The version that the candidates lie in. */
  readonly document?: Document;
}

/** A refusal, ready to be sent. It has no data when the params were at fault. */
export class RefusalReport {
  constructor(
    readonly message: string,
    readonly data?: RefusalData,
    readonly messageParts?: Message[],
  ) {}
}

/** `writing` is given for a request that would have written, with its transaction if that can be run again. */
export function refuse(
  { shown, counts }: Pick<Parts, 'shown' | 'counts'>,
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
    offer(shown, failures, candidates, { params: writing.params, accepted: writing.accepted ?? [] });
  let offered = 0;
  const nextId = (): string | undefined => (offerId ? `${offerId}${offered++}` : undefined);
  for (const { place, document } of failures.filter(namesVersion)) shown.show(place!.real, document!);
  const described = failures.map((failure, i) => describe(failure, candidates[i]!, nextId));
  const { reason } = described[0]!;
  const unlisted = malformed ? 0 : all.length - failures.length;
  const whole = joined(
    [
      ...described.map(({ message }) => message),
      unlisted > 0 && `${unlisted} more edits failed.`,
      writing && reason !== 'outcome-unknown' && UNWRITTEN,
    ],
    '\n',
  );
  if (!malformed) counts.add('refusals', reason);
  const { message, data, messageParts } = withCatalog((text) => ({
    message: text(whole),
    data: malformed ? undefined : dataOf(described, text),
  }));
  return new RefusalReport(message, data, messageParts);
}

/** Stores the documents that `refuse` shows, and parses those in which it names symbols, so that it holds up nobody. */
export async function prepareRefusal(
  { shown }: Pick<Parts, 'shown'>,
  failures: readonly Failure[],
): Promise<void> {
  const listed = failures.slice(0, LISTED_FAILURES);
  const candidates = listed.flatMap(candidatesOf);
  for (const candidate of candidates)
    await yielding(() => candidate.label ?? enclosing(candidate.document.source, candidate));
  const named = [...listed.filter(namesVersion), ...candidates];
  for (const [document, place] of new Map(named.map(({ document, place }) => [document!, place!])))
    await shown.storeAhead(place.real, document);
}

function namesVersion({ refusal, place, document }: Failure): boolean {
  return !!place && !!document && document.content.version === refusal.details.version;
}

/** A failure's data, with its messages still in parts. */
interface Described extends Omit<RefusalData, 'problem' | 'advice'> {
  readonly message: Message;
  readonly problem: Message;
  readonly advice: Message;
}

function dataOf([first, ...rest]: readonly Described[], text: ToText): RefusalData {
  const own = ({ message, ...data }: Described): RefusalData => ({
    ...data,
    problem: text(data.problem),
    advice: text(data.advice) || undefined,
  });
  const others = rest.map((other) => ({ message: text(other.message), ...own(other) }));
  return others.length > 0 ? { ...own(first!), others } : own(first!);
}

function candidatesOf({ refusal, place, document }: Failure): Elsewhere[] {
  const candidates = (refusal.details.candidates ?? []).slice(0, LISTED_CANDIDATES);
  return candidates
    .map((candidate) => ({ place, document, ...candidate }))
    .filter((candidate): candidate is Elsewhere => !!candidate.place && !!candidate.document);
}

function offer(
  shown: Parts['shown'],
  failures: readonly Failure[],
  candidates: readonly Elsewhere[][],
  transaction: Omit<Offer, 'candidates'>,
): string | undefined {
  const offered = failures.flatMap(({ edit = 0, part = 0, refusal }, i) =>
    candidates[i]!.filter(({ shownOnly }) => !shownOnly).map(({ from, to, amend, document }): Offered => ({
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
    shown.show(real, document);
  return offered.length > 0 ? shown.offer({ ...transaction, candidates: offered }) : undefined;
}

function describe(
  { refusal, edit, name, place }: Failure,
  places: readonly Elsewhere[],
  nextId: () => string | undefined,
): Described {
  const { problem, details } = refusal;
  const { version, diff, cut, movedFrom, forcible, noFile, typecheck } = details;
  const reason = refusal.sentReason;
  const path = details.path ?? place?.path;
  const candidates = places.map((candidate) =>
    candidateData(candidate, candidate.shownOnly ? undefined : nextId()),
  );
  const where = joined(
    [name, path && (path.length > PATH_LENGTH ? clip(path, PATH_LENGTH) : filePath(path))],
    ', ',
  );
  const opening = joined([where, phrase('problem', problem)], ': ');
  const { advice, closing } = adviceOf(refusal, candidates);
  const trials = trialSummary(candidates, places);
  const room = BUDGET - cost(say`${opening}${trials}${closing}${diff}`);
  const list = reason === 'ambiguous' ? listMatches : listNearest;
  const listed = list(candidates, places, path, room);
  const unlisted = reason === 'ambiguous' ? (details.candidates?.length ?? 0) - listed.length : 0;
  const lines = [
    opening,
    ...listed,
    unlisted > 0 && `[${unlisted} more: locate lists them all]`,
    trials,
    diff,
    closing.length > 0 && phrase('advice', closing, { reason }),
  ];
  return {
    message: joined(lines, '\n'),
    reason,
    path,
    edit,
    version,
    candidates: candidates.length > 0 ? candidates : undefined,
    diff,
    cut,
    movedFrom,
    problem,
    advice,
    forcible,
    noFile,
    typecheck,
  };
}

/** `advice` is the refusal's own. `closing` puts it between the offers to accept and to force. */
function adviceOf(
  { problem, details }: Refusal,
  candidates: readonly CandidateData[],
): { advice: Message; closing: Message } {
  const accept = acceptOffer(candidates);
  const advice = partsOf(details.advice).map((part) =>
    !accept && isPhrase(part) && part.code === 'alternative' ? part.alone : part,
  );
  const force =
    details.forcible &&
    !mentions(say`${problem}${advice}`, 'force') &&
    say`If it is meant, send it again with ${field('force', true)}.`;
  return { advice, closing: joined([accept, advice, force], ' ') };
}

function acceptOffer(candidates: readonly CandidateData[]): Message | undefined {
  const [first] = candidates.filter(({ id, wouldRefuse }) => id && !wouldRefuse);
  if (!first) return undefined;
  const id = candidates.length === 1 ? first.id : undefined;
  const how = phrase('accept', say`send {${field('accept', id ?? '<id>')}} as the edit`, { id });
  const which = candidates.some(({ wouldRefuse }) => wouldRefuse) ? 'one of the others' : 'one';
  return say`To use ${id ? 'it' : which}, ${how}.`;
}
