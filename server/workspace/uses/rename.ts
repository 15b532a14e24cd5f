// Turns a rename of a symbol into a step of `uses` over the workspace, and finds the files that it needs.
import { dirname } from 'node:path';
import { statOf } from '../../disk/files.ts';
import { innermost } from '../../operations/innermost.ts';
import { locateAll } from '../../operations/locate.ts';
import { PassedOver } from '../../operations/passed-over.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import { noteOnQualifiers, notesOnTwins, qualifiersOf } from '../../operations/uses/qualifiers.ts';
import type { UseMatch } from '../../operations/uses/target.ts';
import { field, filePath, say, type Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { stemOf } from '../../syntax/uses/modules.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { yielding } from '../../syntax/yielding.ts';
import { counted } from '../../text/plural.ts';
import type { Client, FileRef } from '../access.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Job } from '../jobs.ts';
import { filesBelow, filesOfGlob, type Files } from '../search/globs.ts';
import { scan, type SearchParts } from '../search/scan.ts';
import { search, type Found } from '../search/search.ts';
import type { ServerParts } from '../semantics/parts.ts';
import { withResolution } from '../semantics/resolve.ts';
import type { Anchor } from '../semantics/start.ts';
import { membersAt, refuseInherited, type Member } from './inherited.ts';
import { EVERY_FILE, withReach } from './reach.ts';

export interface Rename {
  /** The file that the edit names, with the target that must match in it, at the version that the edit gives. */
  readonly anchor?: Anchor;
  /** The files that share a scope with one that has a use, and hold the new name. */
  readonly neighbours: readonly Source[];
  /** What is told with the rename, and with its refusal as uncertain. */
  readonly caution?: Message;
}

export interface PlacedRename {
  readonly step: Step;
  readonly places: FileRef[];
  readonly notes: Message[];
  readonly rename: Rename;
}

/** Gives nothing for the rename of a key in data. `earlier` are the files that the edits before it name. */
export async function placeRename(
  parts: ServerParts,
  client: Client,
  given: Step,
  earlier: readonly FileRef[],
  job: Job,
): Promise<PlacedRename | Refusal | undefined> {
  const isNamed = given.path !== undefined || given.uri !== undefined;
  const named = isNamed ? client.resolve(given) : undefined;
  if (named instanceof Refusal) return named;
  if (given.symbol !== undefined && !(await namesCode(parts, client, given, named, job))) {
    const mixes = named && given.glob !== undefined;
    return mixes
      ? new Refusal('invalid-params', say`${field('path')} cannot go with ${field('glob')} here.`)
      : undefined;
  }
  const file = named && !statOf(named.real)?.isDirectory() ? named : undefined;
  const anchor = file && { step: anchorOf(given), place: file };
  const step = await withResolution(parts, client, stepOfUses(client, given, file), job, anchor);
  if (step instanceof Refusal) return step;
  const reach = filesOfGlob(client, step.glob!);
  if (reach instanceof Refusal) return reach;

  const found = await findFiles(parts, client, { step, file, reach }, job);
  if (found instanceof Refusal) return found;
  const { places, sharedFolders, members, outside, notes, caution } = found;
  const inherited = !given.force && (await refuseInherited(parts, client, members, given.rename!, job));
  if (inherited) return inherited;
  // With `sequential`, a file may gain a use from an earlier edit.
  for (const place of earlier)
    if (reach.includes(place.real) && !places.has(place.real)) places.set(place.real, place);

  return {
    step,
    places: [...places.values()],
    notes: [...leftAlone(given, file, outside), ...notes],
    rename: {
      anchor,
      caution,
      neighbours: await neighboursIn(parts, client, sharedFolders, given.rename!, job),
    },
  };
}

interface FoundFiles {
  readonly places: Map<string, FileRef>;
  /** The folders of those that see their neighbours' names. */
  readonly sharedFolders: Set<string>;
  readonly members: Member[];
  /** The paths of the files that have the name, and lie beyond the reach. */
  readonly outside: string[];
  readonly caution: Message | undefined;
  readonly notes: Message[];
}

async function findFiles(
  parts: SearchParts,
  client: Client,
  { step, file, reach }: { step: Step; file: FileRef | undefined; reach: Files },
  job: Job,
): Promise<FoundFiles | Refusal> {
  const places = new Map(file ? [[file.real, file]] : []);
  const sharedFolders = new Set<string>();
  const members: Member[] = [];
  const outside: string[] = [];
  const qualifiers = new Map<string, Message>();
  const twins: Message[] = [];
  const take = async ({ place, document: { source }, matches }: Found): Promise<undefined> => {
    if (matches.length === 0) return;
    if (place.real !== file?.real && !reach.includes(place.real)) return void outside.push(place.path);
    places.set(place.real, places.get(place.real) ?? place);
    if (useRulesOf(source).folderScope) sharedFolders.add(dirname(place.real));
    members.push(...(await yielding(() => membersAt(source, matches))));
    const twin = (matches as UseMatch[]).find(({ role, certain }) => role === 'declaration' && !certain);
    if (twin && file && place.real !== file.real)
      twins.push(say`${filePath(place.path)}:${source.lines.numberAt(twin.from)}`);
    if (identifierOf(source, step.uses!) !== step.uses) return;
    for (const [qualifier, at] of await yielding(() => qualifiersOf(source, matches as UseMatch[])))
      if (!qualifiers.has(qualifier)) qualifiers.set(qualifier, at);
  };
  const passedOver = new PassedOver();
  const query = { files: filesBelow(parts.root), step, passedOver, editing: true };
  const outcome = await search(parts, client, withStarts(query, reach), job, take);
  if (outcome instanceof Refusal) return outcome;
  // A member is meant to follow a qualifier.
  const caution = members.length === 0 ? noteOnQualifiers(qualifiers) : undefined;
  const notes = [
    ...(caution ? [caution] : []),
    ...notesOnTwins(twins),
    ...passedOver.notes,
    ...outcome.notes,
  ];
  return { places, sharedFolders, members, outside, caution, notes };
}

/** Notes on what keeps the old name: the files at `outside`, and a file that is named after the symbol. */
function leftAlone({ symbol }: Step, file: FileRef | undefined, outside: readonly string[]): Message[] {
  const notes: Message[] = [];
  if (outside.length > 0)
    notes.push(
      say`The name is left as it is in ${counted(outside.length, 'other file')}, such as ${filePath(outside[0]!)}.`,
    );
  if (file && stemOf(file.path) === symbol)
    notes.push(say`${filePath(file.path)} keeps its name. If that must agree, send ${field('moveTo')}.`);
  return notes;
}

/** The whole workspace is searched, so that the answer can say what a glob left out. A glob may reach further. */
function withStarts<Q extends { files: Files }>(query: Q, reach: Files): Q {
  const { starts, includes } = query.files;
  return {
    ...query,
    files: {
      starts: [...starts, ...reach.starts],
      includes: (real) => includes(real) || reach.includes(real),
    },
  };
}

/** Whether a `symbol` is a declaration of code: by its file, or with only a glob by the files that it is found in. */
async function namesCode(
  parts: SearchParts,
  client: Client,
  step: Step,
  named: FileRef | undefined,
  job: Job,
): Promise<boolean> {
  if (named && !statOf(named.real)?.isDirectory()) {
    const state = await parts.documents.load(named.real);
    const source = state instanceof Refusal ? undefined : state.document?.source;
    if (source?.language.notebook) {
      const matches = await locateAll(source, step, { runRegex });
      return !(matches instanceof Refusal) && matches.some(({ inner }) => inner);
    }
    return (source?.language ?? parts.grammars.languageOf(named.path)).format === 'code';
  }
  const files = named ? filesBelow(named.real) : filesOfGlob(client, step.glob ?? EVERY_FILE);
  if (files instanceof Refusal) return false;
  const formats = new Set<string>();
  await search(parts, client, { files, step }, job, ({ document, matches }) => {
    if (matches[0]) formats.add(innermost(document.source, matches[0]).source.language.format);
  });
  return formats.has('code') && (formats.size === 1 || step.glob === undefined);
}

/** With `symbol`, the file, `within` and `occurrence` say which declaration is meant, and limit no use. */
function stepOfUses(client: Client, given: Step, file: FileRef | undefined): Step {
  const { symbol, ...rest } = given;
  const bare = { ...rest, path: undefined, uri: undefined, version: undefined };
  if (symbol === undefined)
    return file ? { ...bare, glob: given.glob ?? file.path } : withReach(client, given);
  return {
    ...bare,
    uses: symbol,
    declaredIn: file?.path,
    within: undefined,
    occurrence: undefined,
    glob: given.glob ?? EVERY_FILE,
  };
}

/** Overloads share their name, and so are one symbol to a rename. */
function anchorOf({ symbol, uses, within, occurrence, version, encoding, force }: Step): Step {
  return { symbol, uses, within, occurrence, all: occurrence === undefined, version, encoding, force };
}

async function neighboursIn(
  parts: SearchParts,
  client: Client,
  folders: ReadonlySet<string>,
  newName: string,
  job: Job,
): Promise<Source[]> {
  if (folders.size === 0) return [];
  const files: Files = {
    starts: [...folders].map((real) => ({ real, depth: 1 })),
    includes: (real) => folders.has(dirname(real)),
  };
  const sources: Source[] = [];
  for await (const { document } of scan(parts, client, files, job, { words: [newName] }))
    sources.push(document.source);
  return sources;
}
