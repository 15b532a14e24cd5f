// Plans the edits that create, delete and move whole files.
import { checkPlaceholder } from '../../operations/guards/placeholder.ts';
import { checkRemoved } from '../../operations/patch/removal.ts';
import { Refusal } from '../../operations/refusal.ts';
import { linesInsideStrings } from '../../operations/indent/fixed-lines.ts';
import type { Source } from '../../syntax/source.ts';
import { codecNamed, utf8 } from '../../text/codecs.ts';
import { Content } from '../../text/content.ts';
import { convertIndent, indentOf, indentUnit } from '../../text/indent.ts';
import { toLf } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { checkSeen, isCurrent, recall, type Planning } from './match.ts';
import { codecFor, unencodable, type Document } from '../documents/document.ts';
import type { Draft } from './drafts.ts';
import { missingFile } from '../refusals/elsewhere.ts';
import { binary } from '../requests/read.ts';
import type { Failure } from '../refusals/report.ts';
import { staleVersion } from './stale.ts';
import { failureOf, type PlacedStep } from './steps.ts';

/** A file that has left its path, on its way to another or to none. */
type Taken = Pick<Draft, 'document' | 'base' | 'changes' | 'permissions'> & {
  origin: Draft;
  notes: string[];
};

/**
 * Files leave their paths first and arrive second, so that one transaction can swap two, or replace one.
 * `changed` holds the drafts that edits located together with these have changed inside.
 */
export async function planFileEdits(
  planning: Planning,
  tasks: readonly PlacedStep[],
  changed: ReadonlySet<Draft>,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  const taken = new Map<PlacedStep, Taken>();
  const filled = new Set(changed);
  for (const task of tasks.filter(({ step }) => step.create === undefined)) {
    const outcome = await take(planning, task, changed);
    if (outcome instanceof Refusal) failures.push(failureOf(task, outcome));
    else taken.set(task, outcome);
  }
  for (const { origin } of taken.values()) filled.delete(origin);
  for (const task of tasks.filter(
    (task) => task.step.create !== undefined || (task.other && taken.has(task)),
  )) {
    const place = task.other ?? task.places[0]!;
    const draft = await planning.drafts.of(place);
    const refusal =
      draft instanceof Refusal
        ? blocked(draft)
        : filled.has(draft)
          ? twice
          : task.other
            ? await arrive(planning, draft, taken.get(task)!, task)
            : await create(planning, draft, task);
    if (refusal)
      failures.push(
        failureOf(task, refusal, { place, document: draft instanceof Refusal ? undefined : draft.document }),
      );
    else if (!(draft instanceof Refusal)) {
      filled.add(draft);
      draft.edit = task.edit;
    }
  }
  return failures;
}

const twice = new Refusal('overlap', 'Another edit of the transaction changes this file too.', {
  advice: 'Keep one of them.',
});

function blocked(refusal: Refusal): Refusal {
  return refusal.reason === 'no-such-file'
    ? new Refusal('exists', refusal.problem, { advice: "Give the new file's whole path." })
    : refusal;
}

async function take(
  planning: Planning,
  task: PlacedStep,
  changed: ReadonlySet<Draft>,
): Promise<Taken | Refusal> {
  const { step, places, other } = task;
  const draft = await planning.drafts.ofEntry(places[0]!);
  if (draft instanceof Refusal) return draft;
  const { document, base, changes, before } = draft;
  if (!document) return before.document ? twice : missingFile(planning.client, draft.place);
  if (step.delete && changed.has(draft)) return twice;
  if (other?.real === places[0]!.real)
    return new Refusal('exists', '"moveTo" names the same file.', {
      advice: 'To change only the case of a name, move it by way of another.',
    });
  const followed = document.link ? await planning.drafts.of(places[0]!) : draft;
  const outdated =
    followed instanceof Refusal
      ? undefined
      : await checkVersion(planning, followed, task, step.delete === true);
  if (outdated) return outdated;
  const misquoted = step.removed && !document.link ? checkRemoved(document.source, step.removed) : undefined;
  if (misquoted) return misquoted;
  const { mode, uid, gid } = before.stats ?? {};
  const permissions = draft.permissions ?? (mode === undefined ? undefined : { mode, uid, gid });
  const result = {
    document,
    base,
    changes,
    permissions,
    origin: draft.movedFrom ?? draft,
    notes: [...draft.notes],
  };
  draft.replace(undefined);
  draft.notes.clear();
  if (other) draft.notes.add(`Moved to ${other.path}.`);
  draft.edit = task.edit;
  return result;
}

async function checkVersion(
  planning: Planning,
  draft: Draft,
  { step }: PlacedStep,
  overwrites: boolean,
): Promise<Refusal | undefined> {
  const unseen = await checkSeen(planning, draft, step, overwrites ? 'whole file' : []);
  if (step.version === undefined || isCurrent(step.version, draft)) return unseen;
  const now = draft.before.document ?? draft.document;
  if (!now)
    return new Refusal('stale', `The edit was made for version ${step.version}, and the file is gone.`, {
      advice: 'To create it anew, leave out "version".',
    });
  // A move loses nothing, so it rests on no lines.
  if (!overwrites && planning.params.rebase) return undefined;
  return staleVersion(step.version, recall(planning, step.version, draft), now, !overwrites);
}

function exists({ content, source }: Document, advice: string): Refusal {
  return new Refusal('exists', `The file exists, with ${counted(source.lines.count, 'line')}.`, {
    version: content.version,
    forcible: true,
    advice,
  });
}

async function arrive(
  { workspace }: Planning,
  draft: Draft,
  { document, base, changes, permissions, origin, notes }: Taken,
  { step }: PlacedStep,
): Promise<Refusal | undefined> {
  if (draft.document && !step.force) return exists(draft.document, 'To overwrite it, send "force": true.');
  // The new name may mean another language.
  const renamed = async (moved: Document): Promise<Document> =>
    moved.link
      ? moved
      : { ...moved, source: await workspace.grammars.open(draft.place.path, moved.source.text) };
  draft.replace(await renamed(document!), base && (await renamed(base)), changes);
  [draft.movedFrom, draft.permissions] = [origin === draft ? undefined : origin, permissions];
  for (const note of notes) draft.notes.add(note);
  return undefined;
}

async function create(planning: Planning, draft: Draft, task: PlacedStep): Promise<Refusal | undefined> {
  const { step } = task;
  const text = step.create!;
  const old = draft.document;
  if (old && step.version === undefined && !step.force)
    return exists(old, `To overwrite it, add "version": "${old.content.version}", or "force": true.`);
  const outdated = await checkVersion(planning, draft, task, true);
  if (outdated) return outdated;
  if (old) {
    if (old.content.binary) return binary;
    const changes = [{ from: 0, to: old.source.text.length, insert: toLf(text.replace(/^\ufeff/, '')) }];
    return (step.force ? undefined : checkPlaceholder(old.source, changes)) ?? draft.change(changes);
  }
  const { grammars, settings } = planning.workspace;
  const { charset = 'utf-8', ending, indent } = settings.settingsFor(draft.place.real);
  const codec = step.encoding === undefined ? (codecNamed(charset) ?? utf8) : codecFor(step.encoding);
  if (codec instanceof Refusal) return codec;
  const source = await grammars.open(draft.place.path, text);
  const indented = indent ? inUnit(source, indent) : text;
  const raw = ending ? toLf(indented).replaceAll('\n', ending) : indented;
  const content = Content.encode(
    raw,
    codec,
    /^utf-?(16|8-?bom)/i.test(step.encoding ?? charset) && !raw.startsWith('\ufeff'),
  );
  if (!(content instanceof Content)) return unencodable(content.unencodable, codec, false);
  if (indented !== text) draft.notes.add('Indented as .editorconfig asks.');
  draft.replace({ content, source: source.withText(content.text) });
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
