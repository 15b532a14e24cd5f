// Plans the edits that create, delete and move whole files.
import { endingOf } from '../../disk/git.ts';
import { checkPlaceholder } from '../../operations/guards/placeholder.ts';
import { checkRemoved } from '../../operations/patch/removal.ts';
import { Refusal } from '../../operations/refusal.ts';
import { linesInsideStrings } from '../../operations/indent/fixed-lines.ts';
import type { Step } from '../../operations/target.ts';
import { field, phrase, say, type Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { withoutBom } from '../../text/bom.ts';
import { codecNamed, utf8 } from '../../text/codecs.ts';
import { Content } from '../../text/content.ts';
import { convertIndent, indentOf, indentUnit } from '../../text/indent.ts';
import { toLf } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { binary, codecFor, unencodable, type Document } from '../document.ts';
import type { Contents, Draft } from './drafts.ts';
import { missingFile } from '../refusals/elsewhere.ts';

import type { Failure } from '../refusals/report.ts';
import type { Parts } from '../parts.ts';
import type { Planning } from './planning.ts';
import { checkSeen, staleVersion } from './stale.ts';
import { failureOf, type PlacedStep } from './steps.ts';

/** A file that has left its path, on its way to another or to none. */
interface Taken extends Contents {
  readonly document: Document;
  /** Where it was before the transaction. */
  readonly movedFrom: Draft;
  readonly notes: readonly Message[];
}

/**
 * Files leave their paths first and arrive second, so that one transaction can swap two, or replace one.
 * `changed` holds the drafts that edits located together with these have changed inside.
 */
export async function planFileEdits(
  planning: Planning,
  steps: readonly PlacedStep[],
  changed: ReadonlySet<Draft>,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  const taken = new Map<PlacedStep, Taken>();
  const filled = new Set(changed);
  for (const placed of steps.filter(({ step }) => step.create === undefined)) {
    const outcome = await take(planning, placed, changed);
    if (outcome instanceof Refusal) failures.push(failureOf(placed, outcome));
    else taken.set(placed, outcome);
  }
  for (const { movedFrom } of taken.values()) filled.delete(movedFrom);
  for (const placed of steps) {
    const moving = placed.other && taken.get(placed);
    if (!moving && placed.step.create === undefined) continue;
    const place = placed.other ?? placed.places[0]!;
    const draft = await planning.drafts.of(place);
    if (draft instanceof Refusal) {
      failures.push(failureOf(placed, blocked(draft), { place }));
      continue;
    }
    const refusal = filled.has(draft) ? twice : await fill(planning, draft, placed, moving);
    if (refusal) failures.push(failureOf(placed, refusal, { place, document: draft.document }));
    else {
      filled.add(draft);
      draft.touch(placed.edit);
    }
  }
  return failures;
}

function fill(
  planning: Planning,
  draft: Draft,
  placed: PlacedStep,
  moving?: Taken,
): Promise<Refusal | undefined> {
  return moving ? arrive(planning, draft, moving, placed) : create(planning, draft, placed);
}

const twice = new Refusal('overlap', 'Another edit of the transaction changes this file too.', {
  advice: 'Keep one of them.',
});

/** A path that cannot be opened as a file, such as a folder's, cannot be given to a new one. */
function blocked(refusal: Refusal): Refusal {
  return refusal.reason === 'no-such-file'
    ? new Refusal('exists', refusal.problem, { advice: "Give the new file's whole path." })
    : refusal;
}

/** Takes a file from its path, to delete it or to move it. */
async function take(
  planning: Planning,
  placed: PlacedStep,
  changed: ReadonlySet<Draft>,
): Promise<Taken | Refusal> {
  const { step, places, other } = placed;
  const draft = await planning.drafts.ofEntry(places[0]!);
  if (draft instanceof Refusal) return draft;
  const { document, base, changes, before } = draft;
  if (!document) return before.document ? twice : missingFile(planning.client, draft.place);
  if (step.delete && changed.has(draft)) return twice;
  if (other?.real === places[0]!.real)
    return new Refusal('exists', say`${field('moveTo')} names the same file.`, {
      advice: 'To change only the case of a name, move it by way of another.',
    });
  const followed = document.link ? await planning.drafts.of(places[0]!) : draft;
  const outdated =
    followed instanceof Refusal
      ? undefined
      : await checkVersion(planning, followed, placed, step.delete === true);
  if (outdated) return outdated;
  const misquoted = step.removed && !document.link ? checkRemoved(document.source, step.removed) : undefined;
  if (misquoted) return misquoted;
  const movedFrom = draft.movedFrom ?? draft;
  const taken = { document, base, changes, permissions: permissionsOf(draft), movedFrom, notes: draft.notes };
  draft.remove();
  if (other) draft.note(`Moved to ${other.path}.`);
  draft.touch(placed.edit);
  return taken;
}

function permissionsOf({ permissions, before: { stats } }: Draft): Contents['permissions'] {
  return permissions ?? (stats && { mode: stats.mode, uid: stats.uid, gid: stats.gid });
}

async function checkVersion(
  planning: Planning,
  draft: Draft,
  { step }: PlacedStep,
  overwrites: boolean,
): Promise<Refusal | undefined> {
  const unseen = await checkSeen(planning, draft, step, overwrites ? 'whole file' : []);
  if (step.version === undefined || draft.hasVersion(step.version)) return unseen;
  const now = draft.before.document ?? draft.document;
  if (!now)
    return new Refusal(
      'stale',
      [phrase('outdated', `The edit was made for version ${step.version}, and the file is gone.`)],
      {
        advice: say`To create it anew, leave out ${field('version')}.`,
      },
    );
  // A move loses nothing, so it can always be rebased.
  if (!overwrites && planning.params.rebase) return undefined;
  return staleVersion(step.version, await planning.recall(step.version, draft), now, !overwrites);
}

function exists({ content, source }: Document, advice: Message): Refusal {
  return new Refusal('exists', `The file exists, with ${counted(source.lines.count, 'line')}.`, {
    version: content.version,
    forcible: true,
    advice,
  });
}

async function arrive(
  { parts }: Planning,
  draft: Draft,
  { document, base, changes, permissions, movedFrom, notes }: Taken,
  { step }: PlacedStep,
): Promise<Refusal | undefined> {
  if (draft.document && !step.force)
    return exists(draft.document, say`To overwrite it, send ${field('force', true)}.`);
  // The new name may mean another language.
  const renamed = async (moved: Document): Promise<Document> =>
    moved.link ? moved : { ...moved, source: await parts.grammars.open(draft.place.path, moved.source.text) };
  draft.receive({
    document: await renamed(document),
    base: base && (await renamed(base)),
    changes,
    movedFrom: movedFrom === draft ? undefined : movedFrom,
    permissions,
  });
  draft.note(...notes);
  return undefined;
}

async function create(planning: Planning, draft: Draft, placed: PlacedStep): Promise<Refusal | undefined> {
  const { step } = placed;
  const old = draft.document;
  if (old && step.version === undefined && !step.force)
    return exists(
      old,
      say`To overwrite it, add ${field('version', old.content.version)}, or ${field('force', true)}.`,
    );
  const outdated = await checkVersion(planning, draft, placed, true);
  if (outdated) return outdated;
  return old ? overwrite(draft, old, step) : createNew(planning.parts, draft, step);
}

/** The file keeps its encoding and line endings, and the answer shows only what differs. */
function overwrite(draft: Draft, old: Document, step: Step): Refusal | undefined {
  if (old.content.binary) return binary;
  const changes = [{ from: 0, to: old.source.text.length, insert: toLf(withoutBom(step.create!)) }];
  return (step.force ? undefined : checkPlaceholder(old.source, changes)) ?? draft.change(changes);
}

/** A new file gets the encoding, line endings and indent that .editorconfig asks for, or else git's line endings. */
async function createNew(
  { grammars, settings }: Pick<Parts, 'grammars' | 'settings'>,
  draft: Draft,
  step: Step,
): Promise<Refusal | undefined> {
  const text = step.create!;
  const { charset = 'utf-8', indent, finalNewline, ...wanted } = settings.settingsFor(draft.place.real);
  const ending = wanted.ending ?? endingOf(draft.place.real, text);
  const codec = step.encoding === undefined ? (codecNamed(charset) ?? utf8) : codecFor(step.encoding);
  if (codec instanceof Refusal) return codec;
  const source = await grammars.open(draft.place.path, text);
  const indented = indent ? inUnit(source, indent) : text;
  const lacksEnding = finalNewline && /[^\r\n]$/.test(indented);
  const ended = lacksEnding ? indented + (/\r?\n/.exec(indented)?.[0] ?? '\n') : indented;
  const raw = ending ? toLf(ended).replaceAll('\n', ending) : ended;
  const content = Content.encode(
    raw,
    codec,
    /^utf-?(16|8-?bom)/i.test(step.encoding ?? charset) && !raw.startsWith('\ufeff'),
  );
  if (!(content instanceof Content)) return unencodable(content.unencodable, codec, false);
  if (indented !== text) draft.note('Indented as .editorconfig asks.');
  if (lacksEnding) draft.note('Ended with a newline, as .editorconfig asks.');
  draft.create({ content, source: source.withText(content.text) });
  return undefined;
}

/** A new file's text in another unit of indentation. Where the kind of indent is part of the syntax, it stays. */
function inUnit(source: Source, unit: string): string {
  const { text, language } = source;
  const own = indentUnit(text);
  const free =
    language.format === 'json' ||
    (language.format === 'code' && !(language.indentMatters && language.indent));
  if (!own || own === unit || !free) return text;
  const fixed = linesInsideStrings(source, text);
  return text
    .split('\n')
    .map((line, i) =>
      fixed.has(i) ? line : convertIndent(indentOf(line), own, unit) + line.slice(indentOf(line).length),
    )
    .join('\n');
}
