// Notes where the symbols and files that a transaction deletes or moves are still used. Other edits cost nothing.
import { isFileEdit } from '../../operations/check-edit.ts';
import { remainingUses, removedFile, removedSymbol, type Removal } from '../../operations/uses/remaining.ts';
import { field, filePath, joined, say, type Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { yielding } from '../../syntax/yielding.ts';
import { counted } from '../../text/plural.ts';
import type { FileRef } from '../access.ts';
import type { Job } from '../jobs.ts';
import { filesBelow } from '../search/globs.ts';
import { scan, type SearchParts } from '../search/scan.ts';
import type { Draft } from './drafts.ts';
import type { Planning } from './planning.ts';
import type { PlacedStep } from './steps.ts';

/** The search stops once it has parsed this many characters, or has found this many files for every removal. */
const PARSED_CHARACTERS = 600_000;
const LISTED_FILES = 5;
const LISTED_LINES = 3;

interface Sought {
  readonly removal: Removal;
  readonly draft: Draft;
  /** One for each file: `a.ts:3, 9`. */
  readonly places: Message[];
}

export async function noteRemainingUses(
  parts: SearchParts,
  { drafts, client }: Planning,
  steps: readonly PlacedStep[],
  job: Job,
): Promise<void> {
  if (!steps.some(removes)) return;
  const touched = new Map(drafts.touched.map((draft) => [draft.place.real, draft]));
  const sought = await yielding(() => steps.filter(removes).flatMap((placed) => soughtFor(placed, touched)));
  if (sought.length === 0) return;
  let unparsed = PARSED_CHARACTERS;
  const isEnough = ({ places }: Sought): boolean => places.length > LISTED_FILES;
  const lookIn = async (source: Source): Promise<void> => {
    const wanted = sought.filter((each) => !isEnough(each) && each.removal.mayBeIn(source));
    if (wanted.length > 0 && source.language.wasm) unparsed -= source.text.length;
    for (const { removal, places } of wanted) {
      const place = await yielding(() => placeIn(source, removal));
      if (place) places.push(place);
    }
  };
  for (const { document } of touched.values()) if (document) await lookIn(document.source);
  const words = [sought.flatMap(({ removal }) => removal.words)];
  let isCut = false;
  for await (const { place, document } of scan(parts, client, filesBelow(parts.root), job, { words })) {
    isCut = unparsed < 0;
    if (isCut || sought.every(isEnough)) break;
    if (!touched.has(place.real)) await lookIn(document.source);
  }
  for (const each of sought) each.draft.note(...noteOn(each, isCut));
}

function removes({ step }: PlacedStep): boolean {
  if (isFileEdit(step)) return step.create === undefined;
  if (step.move) return step.from?.symbol !== undefined;
  return step.symbol !== undefined && (step.delete === true || (step.newText === '' && !step.at));
}

function soughtFor({ step, places, other }: PlacedStep, touched: ReadonlyMap<string, Draft>): Sought[] {
  const movesWithinFile = step.move && other!.real === places[0]?.real;
  if (movesWithinFile) return [];
  const removalFrom = (origin: Source): Removal | undefined => {
    if (isFileEdit(step)) return removedFile(origin, other?.path);
    return step.move
      ? removedSymbol(origin, step.from!.symbol!, places[0]?.path)
      : removedSymbol(origin, step.symbol!);
  };
  const origins: readonly FileRef[] = step.move ? [other!] : places;
  return origins.flatMap(({ real }) => {
    const draft = touched.get(real);
    const origin = draft?.before.document?.source;
    const isReplaced = isFileEdit(step) && draft?.document !== undefined;
    const hasCode = origin?.language.wasm ?? (origin?.language.notebook && !isFileEdit(step));
    const removal = hasCode && !isReplaced && removalFrom(origin!);
    return removal ? [{ removal, draft: draft!, places: [] }] : [];
  });
}

function placeIn(source: Source, removal: Removal): Message | undefined {
  const numbers = remainingUses(source, removal).map(({ from }) => source.lines.numberAt(from));
  const lines = [...new Set(numbers)].sort((a, b) => a - b);
  if (lines.length === 0) return undefined;
  const more = lines.length > LISTED_LINES && ` and ${counted(lines.length - LISTED_LINES, 'more line')}`;
  return say`${filePath(source.path)}:${lines.slice(0, LISTED_LINES).join(', ')}${more}`;
}

function noteOn({ removal: { title }, places }: Sought, isCut: boolean): Message[] {
  const rest = say`Locate with ${field('uses')} for more.`;
  if (places.length === 0)
    return isCut ? [say`Not every file was checked for uses of ${title}. ${rest}`] : [];
  const listed = joined(places.slice(0, LISTED_FILES), '; ');
  const hasMore = isCut || places.length > LISTED_FILES;
  return [say`Going by its name, ${title} is still used at ${listed}.${hasMore && say` ${rest}`}`];
}
