// Goes through many files for one target. It reads only those that hold the target's words, and says which
// it could not search.
import { locateIgnoringCase } from '../../operations/ignore-case.ts';
import { addressingOf } from '../../operations/kinds.ts';
import { locateAll } from '../../operations/locate.ts';
import type { PassedOver } from '../../operations/passed-over.ts';
import { Refusal } from '../../operations/refusal.ts';
import { compileRegex } from '../../operations/regex.ts';
import { requiredWords } from '../../operations/required-words.ts';
import type { Match, Step } from '../../operations/target.ts';
import { field, render, say } from '../../protocol/message.ts';
import type { Target } from '../../protocol/targets.ts';
import type { Language } from '../../syntax/language.ts';
import { Source } from '../../syntax/source.ts';
import { whyUnparsed } from '../../syntax/structure.ts';
import { yielding } from '../../syntax/yielding.ts';
import { OutOfTime } from '../../text/deadline.ts';
import { paced } from '../../text/turns.ts';
import type { Words } from '../../text/words.ts';
import type { Client } from '../access.ts';
import { decodedFor } from '../document.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Job } from '../jobs.ts';
import type { Files } from './globs.ts';
import { flushAndSurvey, loadText, sift, type Scanned, type SearchParts } from './scan.ts';
import { Sieve } from './sieve.ts';
import type { Survey } from './survey.ts';
import { Unsearched } from './unsearched.ts';

/** When this many files are too slow, the fault is the target's. */
const MAX_SLOW_FILES = 5;

export const NO_FILE =
  'No file was searched: the glob matches none that .gitignore leaves in. Only "**/" reaches into subfolders.';

export interface Found extends Scanned {
  readonly matches: readonly Match[];
}

export interface Query {
  readonly files: Files;
  readonly step: Step;
  readonly ignoreCase?: boolean;
  /** Counts the near matches in all the files. */
  readonly passedOver?: PassedOver;
  /** The matches are to be edited. A slow file then refuses the search, so that a machine's load decides no edit. */
  readonly editing?: boolean;
}

/**
 * Hands each file that it searches to `take`, with or without matches, until that says it has enough.
 * Gives notes on the files that it passed over.
 */
export async function search(
  parts: SearchParts,
  client: Client,
  query: Query,
  job: Job,
  take: (found: Found) => Promise<'enough' | undefined> | void,
): Promise<{ notes: string[] } | Refusal> {
  const { files, step, editing = false } = query;
  const broken = brokenRegex(step);
  if (broken) return broken;
  const survey = await flushAndSurvey(parts, client, files, job);
  const unsearched = new Unsearched(editing);
  const sieve = await sieveFor(parts, query);
  const refusals: Refusal[] = [];
  let searched = 0;
  let matched = false;
  for await (const scanned of sift(parts, client, { survey, sieve, unsearched }, job)) {
    const found = await searchFile(scanned, query);
    if (found instanceof Refusal) {
      refusals.push(found);
      const fatal = endsSearch(refusals, editing);
      if (fatal) return fatal;
      if (found.reason !== 'invalid-params') unsearched.add(scanned.place.path, render(found.problem));
      continue;
    }
    searched++;
    matched ||= found.matches.length > 0;
    if ((await take(found)) === 'enough') break;
  }
  const unfit = searched === 0 ? await refuseUnfit(parts, client, { query, survey, refusals }) : undefined;
  if (unfit) return unfit;
  if (editing || !matched) noteWorktrees(client, survey, unsearched);
  return { notes: survey.reals.length === 0 && unsearched.isEmpty ? [NO_FILE] : unsearched.notes() };
}

function brokenRegex(target: Target): Refusal | undefined {
  const regex = target.regex === undefined ? undefined : compileRegex(target);
  return regex instanceof Refusal ? regex : target.within && brokenRegex(target.within);
}

async function sieveFor({ grammars }: SearchParts, { step, ignoreCase }: Query): Promise<Sieve> {
  const hasCaseFlag = ({ flags, within }: Target): boolean =>
    !!flags?.includes('i') || (!!within && hasCaseFlag(within));
  const words = new Map<Language, Words>();
  // The first quote has each language's lexer compiled.
  for await (const language of paced(grammars.languages))
    words.set(language, requiredWords(step, new Source('', '', language, grammars)));
  return new Sieve(grammars, (language) => words.get(language)!, ignoreCase || hasCaseFlag(step));
}

async function searchFile(
  { place, document: loaded }: Scanned,
  { step, ignoreCase, passedOver }: Query,
): Promise<Found | Refusal> {
  const document = decodedFor(loaded, step);
  if (document instanceof Refusal) return document;
  const { source } = document;
  const { path } = place;
  const locate = ignoreCase ? locateIgnoringCase : locateAll;
  try {
    const matches = await locate(source, { ...step, occurrence: undefined }, { runRegex, passedOver });
    if (matches instanceof Refusal) return matches.with({ path });
    const needsTree = matches.length === 0 && addressingOf(step) === 'name';
    const unparsed = needsTree ? await yielding(() => whyUnparsed(source)) : undefined;
    return unparsed ? new Refusal('not-found', `${unparsed}.`, { path }) : { place, document, matches };
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    const advice = error.advice ?? say`Make the target simpler, or leave the file out of ${field('glob')}.`;
    return new Refusal('timeout', `${error.message}.`, { path, advice });
  }
}

/** The latest refusal, if the search cannot go on after it. */
function endsSearch(refusals: readonly Refusal[], editing: boolean): Refusal | undefined {
  const latest = refusals.at(-1)!;
  if (latest.reason === 'stale') return editing ? latest : undefined;
  if (latest.reason !== 'timeout' && latest.reason !== 'too-large') return undefined;
  const slow = refusals.filter(({ reason }) => reason === 'timeout').length;
  return editing || slow >= MAX_SLOW_FILES ? latest : undefined;
}

/**
 * When no file was searched, the target may be one that none of them can have, such as a malformed pattern.
 * That is refused and not just left unmatched, so a file of each language is tried until one takes it.
 */
async function refuseUnfit(
  parts: SearchParts,
  client: Client,
  { query, survey, refusals }: { query: Query; survey: Survey; refusals: readonly Refusal[] },
): Promise<Refusal | undefined> {
  const refused = new Set(refusals.map(({ details }) => details.path));
  const tried = new Set<string>();
  let first = refusals[0];
  for (const real of survey.reals) {
    const place = client.placeOf(real);
    const { id } = parts.grammars.languageOf(real);
    const document = tried.has(id) || refused.has(place.path) ? undefined : await loadText(parts, place);
    if (!document) continue;
    const found = await searchFile({ place, document }, { ...query, passedOver: undefined });
    // A fault of the file's own, such as a syntax error, says nothing against the target.
    if (!(found instanceof Refusal) || !found.reason.startsWith('invalid')) return undefined;
    first ??= found;
    tried.add(id);
  }
  // No file takes the pattern, so the first one that was tried is not to blame.
  return first?.reason === 'invalid-pattern' ? first.with({ path: undefined }) : first;
}

function noteWorktrees(client: Client, survey: Survey, unsearched: Unsearched): void {
  for (const { folder, closed } of survey.closedFolders()) {
    if (closed === 'worktree' && client.mayRead(folder))
      unsearched.add(
        `${client.placeOf(folder).path}/`,
        'Another worktree: start the path or glob inside it to reach it.',
      );
  }
}
