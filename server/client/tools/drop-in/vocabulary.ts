// Answers and refusals for the drop-in tools, whose models know nothing of versions, `force` or `accept`.
import { CHARACTERS_PER_TOKEN } from '../../../protocol/budget.ts';
import {
  allParts,
  hasPhrase,
  isField,
  isPhrase,
  partsOf,
  render,
  replacePhrase,
  type Message,
  type Vocabulary,
} from '../../../protocol/message.ts';
import type { CandidateData } from '../../../protocol/refusals.ts';
import type { EditResult } from '../../../protocol/results.ts';
import type { Edit } from '../../../protocol/targets.ts';
import { joinLines, renderEdit } from '../../render.ts';
import type { Stet } from '../../stet.ts';
import { rewordedDocuments, type Failure } from '../../wording.ts';
import { unlessRefused } from '../session/conversation.ts';
import { withoutEchoes } from '../shorten.ts';
import { nativeVocabulary, SAME_CALL } from '../vocabulary.ts';

/** How one shape of call names things. */
export interface Shape {
  /** What a sentence about the old text opens with, if not `quote`. */
  readonly subject?: string;
  /** What quotes the old text, and what brings the new, as they stand in a sentence. */
  readonly quote: string;
  readonly replacement: string;
  /** How to tell one match from the others. */
  readonly narrow: string;
  /** How to make a new file. */
  readonly create: string;
  /** What to do about a refusal, where that is the same whatever its reason. */
  readonly instead?: string;
}

const SHOWN_CANDIDATES = 4;
const LISTED_CANDIDATES = 20;
/** In characters, for the lines of all the candidates of one refusal. */
const CANDIDATE_BUDGET = 1400;
/** In characters, and less than a candidate's text is ever cut to. */
const COMPARED = 1500;
const SHOWN_FAILURES = 5;

export function vocabularyOf({ quote, subject = quote, replacement }: Shape): Vocabulary {
  const names: Record<string, string> = { oldText: quote, newText: replacement };
  return {
    field: ({ field }) => names[field],
    phrases: {
      ...nativeVocabulary.phrases,
      aside: () => '',
      example: () => '',
      subject: () => subject,
      expectedCount: ({ count }) => `not ${count}`,
      outdated: () => 'The file has changed since you last saw it.',
      notRebased: ({ lines }) => `The edit rests on ${lines}`,
      rebased: () => 'The line number was taken as you last saw the file.',
      earlierVersion: () => 'an earlier text',
    },
  };
}

/** `sent` is the edits whose text the views need not repeat. */
export function plainAnswer(result: EditResult, shape: Shape, sent: readonly Edit[] = []): string {
  const documents = rewordedDocuments(result, vocabularyOf(shape));
  return renderEdit(withoutEchoes({ ...result, documents, omitted: undefined }, sent));
}

/** `listed` is set when the call had a list of edits, and `forcible` when sending it again will force it. */
export async function wordRefusal(
  stet: Stet,
  failures: readonly Failure[],
  shape: Shape,
  { listed = false, forcible = false },
): Promise<string> {
  const blocks: string[] = [];
  for (const failure of failures.slice(0, SHOWN_FAILURES)) {
    const { path, edit, problem, diff, reason, message } = failure;
    const where = [listed && edit !== undefined && `edits[${edit}]`, patchPartOf(message), path]
      .filter(Boolean)
      .join(', ');
    blocks.push(
      joinLines([
        `${where && `${where}: `}${render(problem, vocabularyOf(shape))}`,
        ...(await candidateBlocks(stet, failure)),
        diff,
        shape.instead ?? adviceFor(failure, shape) ?? ownAdvice(failure),
        forcible &&
          `${reason === 'exists' ? 'To overwrite it' : 'If it is meant as it is'}, send the same call again.`,
      ]),
    );
  }
  const more = failures.length - blocks.length;
  const unwritten = hasPhrase(failures[0]!.message, 'unwritten');
  return joinLines([...blocks, more > 0 && `${more} more failed.`, unwritten && 'Nothing was written.']);
}

/** The part of a patch is named before the problem. A later one belongs to another failure of the refusal. */
function patchPartOf(message: Message): string | undefined {
  const first = partsOf(message).find(isPhrase);
  return first?.code === 'patchPart' ? render(first.words) : undefined;
}

function adviceFor(failure: Failure, shape: Shape): string | undefined {
  const { reason, path, candidates, forcible, problem } = failure;
  const { quote, replacement, narrow } = shape;
  if (hasPhrase(problem, 'expectedCount'))
    return `Correct the expected number, or change ${quote} so that just the places you mean match.`;
  switch (reason) {
    case 'ambiguous':
      return narrow;
    case 'not-found':
      if (hasPhrase(problem, 'hunkHeader'))
        return `Correct the "@@" line, or leave it bare and quote more of ${quote}.`;
      if (!candidates) return `Look at the file again, and copy ${quote} from it.`;
      return candidates.every((candidate) => candidate.path !== path)
        ? 'If that is the place, send the call again with that path.'
        : `Send the call again with ${quote} as the file has it.`;
    case 'overlap':
      return `Put the whole passage in ${quote} once, and all of its new text in ${replacement}.`;
    case 'already-applied':
      return forcible
        ? `If the edit was made, go on. To repeat it on purpose, put all that now stands there in ${quote}, and the whole result in ${replacement}.`
        : undefined;
    case 'stale':
      return 'Check the call against the file as it is now, then send it again.';
    case 'exists':
      return forcible ? 'Edit it instead, or use another path.' : undefined;
    case 'no-such-file':
      return `${ownAdvice(failure) || 'Check the path.'} To make the file, ${shape.create}.`;
    case 'unencodable':
      return `Leave that character out of ${replacement}, or write it as an escape.`;
    default:
      return undefined;
  }
}

/** The daemon's advice without its asides, unless it still asks for a field. Only deleting is open to a drop-in. */
function ownAdvice({ advice }: Failure): string {
  const plain = replacePhrase(replacePhrase(advice, 'aside', ''), 'sameRequest', SAME_CALL);
  const asksForField = allParts(plain).some((part) => isField(part) && part.field !== 'delete');
  return asksForField ? '' : render(plain);
}

/** The first candidates come with their lines, since the next try has to quote them. */
async function candidateBlocks(stet: Stet, { reason, path, candidates = [] }: Failure): Promise<string[]> {
  const margin = reason === 'ambiguous' ? 1 : 0;
  const shown = candidates.slice(0, margin ? SHOWN_CANDIDATES : 1);
  const room = CANDIDATE_BUDGET / shown.length;
  // In a list, a candidate lies in the text as the edits before it left it, which the file never held.
  const inFile = (await Promise.all(shown.map((candidate) => isInFile(stet, candidate)))).every(Boolean);
  const blocks: string[] = [];
  for (const [i, candidate] of candidates.slice(0, LISTED_CANDIDATES).entries()) {
    const { lines, enclosing, diff, wouldRefuse } = candidate;
    const span = lines[0] === lines[1] ? `line ${lines[0]}` : `lines ${lines[0]}-${lines[1]}`;
    const refused = wouldRefuse ? ` (would be refused: ${wouldRefuse})` : '';
    const title = `${candidate.path === path ? '' : `${candidate.path} `}${span}${enclosing ? `, in ${enclosing}` : ''}${refused}`;
    const text =
      i < shown.length &&
      (inFile ? await linesAround(stet, candidate, margin, room) : candidate.text.slice(0, room));
    const difference = i === 0 && diff && `Difference, as [-quoted-]{+in the file+}:\n${diff.slice(0, 400)}`;
    blocks.push(joinLines([text ? `${title}:` : title, text, difference]));
  }
  if (candidates.length > blocks.length) blocks.push('[and more]');
  return inFile ? blocks : [...blocks, 'That is as the edits before it would leave the file.'];
}

async function isInFile(stet: Stet, { path, range, text }: CandidateData): Promise<boolean> {
  const read = await stet.read({ path, range }).catch(unlessRefused);
  return read?.text.slice(0, COMPARED) === text.slice(0, COMPARED);
}

/** Numbered lines, within `room` characters. */
export async function linesAround(
  stet: Stet,
  { path, lines }: Pick<CandidateData, 'path' | 'lines'>,
  margin: number,
  room: number,
): Promise<string> {
  const first = Math.max(1, lines[0] - margin);
  const read = await stet
    .read({ path, lines: [first, lines[1] + margin], budget: Math.ceil(room / CHARACTERS_PER_TOKEN) })
    .catch(unlessRefused);
  if (!read) return '';
  const listing = read.text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, i) => `${first + i}\t${line}`);
  return joinLines([...listing, read.omitted && '[the rest is not shown]']);
}
