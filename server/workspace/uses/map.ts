// A folder's outline, as a map: each of its top folders with its size, then the files and names that are used most.
// A folder whose files all fit the budget is listed whole.
import { estimateTokens } from '../../operations/listing.ts';
import { boundedOutline } from '../../operations/outline.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { RankedFile } from '../../operations/uses/ranking.ts';
import { withCatalog } from '../../protocol/catalog.ts';
import { field, joined, say, type Message } from '../../protocol/message.ts';
import type { FolderOutline, OutlineItem } from '../../protocol/results.ts';
import type { Source } from '../../syntax/source.ts';
import { yielding } from '../../syntax/yielding.ts';
import { counted } from '../../text/plural.ts';
import type { FileRef } from '../access.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import { mostUsed } from './most-used.ts';

export type MapParts = Pick<Parts, 'grammars' | 'documents'>;

type Entry = FolderOutline['documents'][number];
type Folders = NonNullable<FolderOutline['folders']>;

/** Shares of the budget: the most that all the paths may take, and in a map the folder's own files. */
const WHOLE_LIST_SHARE = 0.4;
const OWN_FILES_SHARE = 0.15;
const NAMES_PER_FILE = 8;
/** A name is worth showing if it has this share of the users of its file's best name. */
const LEAST_SHARE = 0.1;
/** So many characters are parsed for the most used names, which keeps a cold map to a second or two. */
const PARSED_CHARACTERS = 700_000;
/** In tokens: fewer hold no item. */
const LEAST_ROOM = 20;

const costOfPath = (path: string): number => estimateTokens(path) + 4;

/** `files` are all that lie below `folder`, the shallowest first. */
export async function mapFolder(
  parts: MapParts,
  folder: FileRef,
  files: readonly FileRef[],
  { budget, depth }: { budget: number; depth?: number | undefined },
  job: Job,
): Promise<FolderOutline> {
  const { folders, own } = topLevel(folder, files);
  const namedFolders = withinBudget(folders, budget);
  const map = new FolderMap(parts, budget - costOfPaths(namedFolders), job);
  const isWhole =
    withinBudget(files, depth === 0 ? map.left : map.left * WHOLE_LIST_SHARE).length === files.length;
  map.addPaths(isWhole ? files : mainFiles(parts, own, map.left * OWN_FILES_SHARE));
  const { ranked, unread } =
    depth === 0 ? { ranked: [], unread: 0 } : await mostUsed(parts, folder, files, job);
  const byPath = new Map(ranked.length > 0 ? files.map((file) => [file.path, file]) : []);
  const used = new Map(ranked.map((rank) => [byPath.get(rank.path)!, rank]));
  await map.addMostUsed(used);
  map.addPaths([...used.keys()]);
  map.addPaths(files);
  const incomplete = depth === 0 ? 0 : await map.addOutlines(depth ?? 1);

  const documents = map.entries();
  const unlisted = files.length - documents.length;
  const gaps = [
    namedFolders.length < folders.length &&
      `The ${counted(folders.length - namedFolders.length, 'smallest folder')}.`,
    unlisted > 0 &&
      `${unlisted} of ${files.length} files${ranked.length > 0 ? ': the most used are shown' : ''}.`,
    incomplete > 0 && `Some or all items of ${counted(incomplete, 'file')}.`,
    unread > 0 && `Uses in the ${unread} deepest files of code were not counted.`,
  ].filter((gap) => gap !== false);
  const omitted: Message | undefined =
    gaps.length > 0
      ? say`${joined(gaps, ' ')} Outline a subfolder or a file, or raise ${field('budget')}.`
      : undefined;
  return withCatalog((text) => ({
    folders: namedFolders.toSorted((a, b) => (a.path < b.path ? -1 : 1)),
    documents,
    omitted: text(omitted),
  }));
}

/** The folders come largest first. */
function topLevel(folder: FileRef, files: readonly FileRef[]): { folders: Folders; own: FileRef[] } {
  const below = folder.path === '' ? 0 : folder.path.length + 1;
  const sizes = new Map<string, number>();
  const own: FileRef[] = [];
  for (const file of files) {
    const end = file.path.indexOf('/', below);
    const top = file.path.slice(0, end);
    if (end < 0) own.push(file);
    else sizes.set(top, (sizes.get(top) ?? 0) + 1);
  }
  const folders = [...sizes].map(([path, count]) => ({ path, files: count }));
  return { folders: folders.sort((a, b) => b.files - a.files), own };
}

/** Of a folder's own files, those that say what it is. Code must earn its place by being used. */
function mainFiles({ grammars }: MapParts, own: readonly FileRef[], budget: number): readonly FileRef[] {
  if (costOfPaths(own) <= budget) return own;
  const isMain = ({ path }: FileRef): boolean =>
    !/(?:^|\/)\.[^/]*$/.test(path) && !grammars.languageOf(path).wasm;
  return withinBudget(own.filter(isMain), budget);
}

function costOfPaths(items: readonly { path: string }[]): number {
  return items.reduce((sum, { path }) => sum + costOfPath(path), 0);
}

/** The first items, for as long as their paths fit. */
function withinBudget<T extends { path: string }>(items: readonly T[], budget: number): readonly T[] {
  let left = budget;
  const end = items.findIndex(({ path }) => (left -= costOfPath(path)) < 0);
  return end < 0 ? items : items.slice(0, end);
}

/** The files of an outline, as its budget is spent on them. */
class FolderMap {
  /** `cost` is that of the entry's items. */
  private readonly shown = new Map<FileRef, { entry: Entry; cost: number }>();
  private readonly pace: () => Promise<void> | undefined;

  constructor(
    private readonly parts: MapParts,
    public left: number,
    job: Job,
  ) {
    this.pace = pacer(job);
  }

  entries(): Entry[] {
    return [...this.shown.values()].map(({ entry }) => entry);
  }

  /** Adds files by their path alone, until one does not fit. */
  addPaths(files: readonly FileRef[]): void {
    for (const file of files) {
      if (this.shown.has(file)) continue;
      const cost = costOfPath(file.path);
      if (cost > this.left) return;
      this.left -= cost;
      this.shown.set(file, { entry: { path: file.path }, cost: 0 });
    }
  }

  /** Adds the most used files, each with its most used names. */
  async addMostUsed(used: ReadonlyMap<FileRef, RankedFile>): Promise<void> {
    let unparsed = PARSED_CHARACTERS;
    for (const [file, rank] of used) {
      if (this.left < LEAST_ROOM || unparsed <= 0) return;
      const source = await this.sourceOf(file);
      if (!source) continue;
      unparsed -= source.text.length;
      const items = mostUsedItems((await yielding(() => boundedOutline(source, Infinity, 1))).items, rank);
      const cost = items.reduce((sum, { name }) => sum + estimateTokens(name) + 2, 0);
      const price = cost + (this.shown.has(file) ? 0 : costOfPath(file.path));
      if (price > this.left) return;
      if (items.length === 0) continue;
      this.left -= price;
      this.shown.set(file, { entry: { path: file.path, lineCount: source.lines.count, items }, cost });
    }
  }

  /** Shares what is left among the files' outlines. Gives how many of them are still incomplete. */
  async addOutlines(depth: number): Promise<number> {
    // The numbers of a notebook's cells would say nothing.
    const wanted = [...this.shown].filter(([{ path }]) => {
      const { format, notebook } = this.parts.grammars.languageOf(path);
      return format !== 'text' && !notebook;
    });
    let incomplete = 0;
    for (const [i, [file, { entry, cost }]] of wanted.entries()) {
      const share = Math.min(this.left, Math.max(2 * LEAST_ROOM, (2 * this.left) / (wanted.length - i)));
      const source = share >= LEAST_ROOM ? await this.sourceOf(file) : undefined;
      const outline = source && (await yielding(() => boundedOutline(source, share + cost, depth)));
      if (!outline?.hasAllItems) incomplete++;
      // The most used names say more than the first few.
      if (!outline || (entry.items && !outline.hasAllItems)) continue;
      this.left -= outline.cost - cost;
      const complete = { path: file.path, lineCount: source.lines.count, items: outline.items };
      this.shown.set(file, { entry: complete, cost: outline.cost });
    }
    return incomplete;
  }

  /** A file that cannot be read is listed without items, and does not fail the folder's outline. */
  private async sourceOf({ real }: FileRef): Promise<Source | undefined> {
    await this.pace();
    const state = await this.parts.documents.load(real, 'scan').catch(() => undefined);
    return state instanceof Refusal ? undefined : state?.document?.source;
  }
}

function mostUsedItems(items: readonly OutlineItem[], { usersOf }: RankedFile): OutlineItem[] {
  // Of overloads, one is enough.
  const distinct = items.filter(
    ({ name }, i) => usersOf(name) > 0 && items.findIndex((item) => item.name === name) === i,
  );
  const ranked = distinct.sort((a, b) => usersOf(b.name) - usersOf(a.name)).slice(0, NAMES_PER_FILE);
  return ranked
    .filter(({ name }) => usersOf(name) >= LEAST_SHARE * usersOf(ranked[0]!.name))
    .map(({ name, kind, lines }) => ({ name, kind, lines, children: [] }));
}
