// One version of a file: its bytes, and its parsed text. It never changes.
import type { Entry } from '../disk/commit.ts';
import { briefDiff } from '../operations/view.ts';
import { literalsOf } from '../operations/kinds.ts';
import { Refusal } from '../operations/refusal.ts';
import type { Step } from '../operations/target.ts';
import { field, say } from '../protocol/message.ts';
import { editedKeepingStrictness } from '../syntax/edited.ts';
import type { Source } from '../syntax/source.ts';
import { inSlices } from '../syntax/yielding.ts';
import { applyChanges, type ChangeSet } from '../text/changes.ts';
import { codecNamed, type Codec } from '../text/codecs.ts';
import { Content, type DecodingHints } from '../text/content.ts';
import { differingLines, diffLines, tighten } from '../text/diff.ts';
import { encodingThatHolds } from '../text/guess-encoding.ts';
import { finishInSlices, LARGE_BYTES, letOthersIn } from '../text/turns.ts';
import type { Hunks } from '../text/unified.ts';

export interface Document {
  readonly content: Content;
  readonly source: Source;
  /** A symbolic link that is itself being moved or deleted. Its content is where it leads. */
  readonly link?: boolean;
}

const MAX_DIFFED = 1_000_000;

export const binary = new Refusal('binary', 'The file is binary: it holds NUL bytes.', {
  advice: say`If it is UTF-16 with no BOM, name its ${field('encoding')}. If it is UTF-32, convert it first, as with iconv.`,
});

export function entryOf({ content, link }: Document): Entry {
  return { bytes: content.bytes, version: content.version, link };
}

/** Has a large document work out its version and its lines, with other requests let in meanwhile. */
export async function indexInTurns({ content, source }: Document): Promise<void> {
  if (content.bytes.length < LARGE_BYTES) return;
  await finishInSlices(content.hashBytes());
  await finishInSlices(source.indexLines());
  await letOthersIn();
}

/** A document with other content, re-parsed only where the text differs. */
export function withContent(like: Document, content: Content): Document {
  const { source } = like;
  const middle = differingLines(source.text, content.text);
  // The changes only spare the parser some work, and finding them in so much text would hold up everyone.
  const coarse = middle.to - middle.from + middle.insert.length > MAX_DIFFED;
  const changes = coarse ? [middle] : tighten(source.lines, diffLines(source.text, content.text));
  return { content, source: source.edited(changes, content.text) };
}

/** As `withContent`, with other requests let in meanwhile if it is large. */
export async function withContentInTurns(like: Document, content: Content): Promise<Document> {
  if (content.bytes.length >= LARGE_BYTES) await letOthersIn();
  const document = withContent(like, content);
  await indexInTurns(document);
  return document;
}

/**
 * The document after changes to its text, with those changes cut down to what really differs.
 * `tried` is a source that the planner has made already. It is used if it has the same text.
 */
export function edited(
  { content, source }: Document,
  given: ChangeSet,
  tried?: Source,
): { document: Document; changes: ChangeSet } | Refusal {
  const tight = tighten(source.lines, given);
  const next = inSlices(given, source.text, () => content.editInSteps(tight, tried?.text));
  if (!(next instanceof Content))
    return unencodable(next.unencodable, content.conventions.codec, content.conventions.guessed);
  // A CR that comes to stand before an LF becomes part of a line ending, and so leaves the text.
  const plain =
    next.raw === next.text &&
    content.raw === content.text &&
    !content.hasStrays &&
    tight.every(({ insert }) => insert.isWellFormed());
  const changes =
    plain || applyChanges(source.text, tight, next.text) === next.text
      ? tight
      : diffLines(source.text, next.text);
  const after = tried?.text === next.text ? tried : editedKeepingStrictness(source, changes, next.text);
  return { document: { content: next, source: after }, changes };
}

export function unencodable(character: string, { name }: Codec, guessed: boolean): Refusal {
  const code = `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  return new Refusal(
    'unencodable',
    `The file's encoding, ${name}${guessed ? ' (a guess)' : ''}, has no "${character}" (${code}).`,
    {
      character,
      advice: say`Write it another way, such as with an escape${guessed ? say`, or name the true ${field('encoding')}` : ''}.`,
    },
  );
}

export function codecFor(encoding: string): Codec | Refusal {
  return (
    codecNamed(encoding) ??
    new Refusal(
      'invalid-params',
      say`${field('encoding')} names no encoding that stet knows: ${JSON.stringify(encoding.slice(0, 40))}.`,
      { advice: 'Some are utf-8, utf-16le, windows-1252, shift_jis, gbk, euc-kr and big5.' },
    )
  );
}

/** The document as a request sees it: in the `encoding` it names, or else in one where the text it quotes is found. */
export function decodedFor(document: Document, request: Step): Document | Refusal {
  const { content } = document;
  const { codec, guessed } = content.conventions;
  if (request.encoding !== undefined) {
    const given = codecFor(request.encoding);
    if (given instanceof Refusal) return given;
    return given === codec && !guessed
      ? document
      : withContent(document, Content.decode(content.bytes, { given }));
  }
  if (!guessed) return document;
  const quoted = literalsOf(request).join(' ');
  const runs = quoted.match(/[^\0-\x7f…\ufffd]+/g) ?? [];
  const better =
    runs.length > 0 &&
    !runs.some((run) => content.text.includes(run)) &&
    runs.every((run) => run.isWellFormed())
      ? encodingThatHolds(content.bytes, runs)
      : undefined;
  return better ? withContent(document, content.guessedAs(better)) : document;
}

/** Other bytes of a file, read in its encoding. */
export function decodedLike(conventions: Partial<Content['conventions']>, bytes: Buffer): Content {
  return Content.decode(bytes, hintsOf(conventions));
}

/** As `decodedLike`, with other requests let in meanwhile if they are many. */
export async function decodedInTurns(
  conventions: Partial<Content['conventions']>,
  bytes: Buffer,
): Promise<Content> {
  if (bytes.length < LARGE_BYTES) return decodedLike(conventions, bytes);
  const content = await finishInSlices(Content.decodeInSteps(bytes, hintsOf(conventions)));
  await finishInSlices(content.hashBytes());
  return content;
}

function hintsOf({ codec, guessed, bom }: Partial<Content['conventions']>): DecodingHints {
  if (guessed) return { earlier: codec };
  return { given: bom || codec?.name === 'utf-8' ? undefined : codec };
}

/** How two versions differ, within about `budget` characters. */
export function difference(before: Document, after: Document, budget: number): Hunks {
  if (before.content.version === after.content.version) return { diff: '' };
  const changes = diffLines(before.source.text, after.source.text);
  const hunks = briefDiff(before.source, after.source, changes, budget);
  return hunks.diff ? hunks : { diff: '[only the line endings, the BOM or the encoding differ]' };
}
