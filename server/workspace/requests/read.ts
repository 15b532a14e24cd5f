// `stet/read`.
import { clip } from '../../operations/listing.ts';
import { addressingOf, hasTarget, kindOf } from '../../operations/kinds.ts';
import { locateMeant } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import { checkTarget, withPlainTexts } from '../../operations/check-edit.ts';
import type { Match, Step } from '../../operations/target.ts';
import { CHARACTERS_PER_TOKEN } from '../../protocol/budget.ts';
import { merged, withCatalog, type ToText } from '../../protocol/catalog.ts';
import { field, say } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ReadResult } from '../../protocol/results.ts';
import type { Source } from '../../syntax/source.ts';
import { enclosing } from '../../syntax/structure.ts';
import { yielding } from '../../syntax/yielding.ts';
import { isBlank } from '../../text/indent.ts';
import type { Client } from '../access.ts';
import { difference, type Document } from '../document.ts';
import { cutAt, MatchList } from './match-list.ts';
import { prepareRefusal, refuse, type RefusalReport } from '../refusals/report.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import { onlyFileWith } from '../search/only-file.ts';
import type { SearchParts } from '../search/scan.ts';
import { openDocument, type OpenParts } from './open.ts';

/** Default budgets, in tokens. A named part of a file is read whole, since it may be written back. */
const budgets = { file: 25_000, part: 500_000, difference: 4000 };

const NAMED_CHARACTERS = 100_000;
const NO_SYMBOL = 'The enclosing symbol is not looked up in a file this large.';

/** What every answer says of its document. */
type About = Pick<ReadResult, 'path' | 'version' | 'lineCount' | 'notes'>;

type ReadParts = OpenParts & SearchParts & Pick<Parts, 'counts'>;

export async function read(
  parts: ReadParts,
  client: Client,
  params: Params<'stet/read'>,
  job: Job,
): Promise<ReadResult | RefusalReport | Refusal> {
  const step = withPlainTexts(params);
  const opened = checkTarget(step) ?? (await openMeant(parts, client, step, job));
  if (opened instanceof Refusal) return opened;
  const { place, document } = opened;
  const { source, content } = document;
  const targeted = isTargeted(step);
  const notes = skipsParse(source, step) ? [...opened.notes, NO_SYMBOL] : opened.notes;
  const about = withCatalog((text): About => ({
    path: place.path,
    version: content.version,
    lineCount: source.lines.count,
    ...(notes.length > 0 && { notes: notes.map((note) => text(note)) }),
  }));
  if (params.since !== undefined) {
    if (targeted)
      return new Refusal(
        'invalid-params',
        say`${field('since')} gives the difference of the whole file, and takes no target.`,
      );
    return readSince(parts, about, document, params.since, params.budget);
  }
  const matches = await locateMeant(source, step, { runRegex });
  if (matches instanceof Refusal) {
    const failures = [{ refusal: matches, place, document }];
    await prepareRefusal(parts, failures);
    return refuse(parts, failures);
  }
  const [first] = matches;
  if (!first) return { ...about, text: '', lines: [1, 1], matches: [] };
  const room =
    (params.budget ?? (targeted && !step.lines && !step.all ? budgets.part : budgets.file)) *
    CHARACTERS_PER_TOKEN;
  if (matches.length > 1) {
    const list = new MatchList({ room });
    const kind = kindOf(source, step);
    await list.add({ place, document, matches }, (match) =>
      params.values ? { value: kind.read?.(source, match).value } : {},
    );
    const listed = list.result();
    const lines: [number, number] = [listed.matches[0]!.lines[0], listed.matches.at(-1)!.lines[1]];
    const text = listed.matches.map((match) => match.text).join('\n');
    return merged({ ...about, text, lines }, listed);
  }
  return yielding(() => {
    const all = [...notes, ...(kindOf(source, step).readingNotes?.(source, first) ?? [])];
    return withCatalog((text) => ({
      ...about,
      ...(all.length > 0 && { notes: all.map((note) => text(note)) }),
      ...readMatch(
        source,
        step,
        targeted || params.decode ? first : { ...first, code: undefined },
        room,
        text,
      ),
    }));
  });
}

/** A symbol needs no path if only one file has it. */
async function openMeant(
  parts: ReadParts,
  client: Client,
  step: Step,
  job: Job,
): ReturnType<typeof openDocument> {
  if (step.symbol === undefined || (step.path ?? step.uri) !== undefined)
    return openDocument(parts, client, step);
  const only = await onlyFileWith(parts, client, step, job);
  if (only instanceof Refusal) return only;
  const opened = await openDocument(parts, client, { ...step, path: only.path });
  return opened instanceof Refusal ? opened : { ...opened, notes: [...opened.notes, ...only.notes] };
}

/** How the document differs from an earlier version. */
async function readSince(
  { shown }: Pick<Parts, 'shown'>,
  about: About,
  document: Document,
  since: string,
  budget: number | undefined,
): Promise<ReadResult | Refusal> {
  const earlier = await shown.recall(since, document);
  if (!earlier)
    return new Refusal('stale', `Version ${clip(since, 20)} is not stored.`, {
      path: about.path,
      version: about.version,
      advice: say`Read without ${field('since')}.`,
    });
  const hunks = difference(earlier, document, (budget ?? budgets.difference) * CHARACTERS_PER_TOKEN);
  return { ...about, text: hunks.diff, ...hunks, lines: [1, Math.max(1, document.source.lines.count)] };
}

/** One match's text, cut to `room` characters. */
function readMatch(
  source: Source,
  step: Step,
  match: Match,
  room: number,
  text: ToText,
): Omit<ReadResult, keyof About> {
  if (match.code !== undefined) return readCode(source, match, match.code, room, text);
  const extras = kindOf(source, step).read?.(source, match) ?? {};
  const symbol = isTargeted(step) && !skipsParse(source, step) ? enclosing(source, match) : undefined;
  const to = cutAt(source.text, match, room);
  const lines = source.lines.covering({ from: match.from, to });
  const lead = source.text.slice(source.lines.start(lines[0]), match.from);
  const indent = lead && isBlank(lead) ? lead : undefined;
  const result = {
    text: source.text.slice(match.from, to),
    indent,
    lines,
    enclosing: symbol,
    ...extras,
  };
  if (to === match.to) return result;
  const rest =
    source.text[to - 1] === '\n'
      ? say`read ${field('lines', [lines[1] + 1, source.lines.covering(match)[1]])}`
      : say`read on by ${field('range')}`;
  return {
    ...result,
    value: undefined,
    rows: extras.rows?.slice(0, Math.max(0, lines[1] - lines[0] - 1)),
    omitted: text(say`The text stops in line ${lines[1]}: ${rest}, or raise ${field('budget')}.`),
  };
}

/** The code of a match in a notebook, cut to `room` characters. */
function readCode(
  source: Source,
  match: Match,
  code: string,
  room: number,
  text: ToText,
): Omit<ReadResult, keyof About> {
  const to = cutAt(code, { from: 0, to: code.length }, room);
  return {
    text: code.slice(0, to),
    decoded: true,
    lines: source.lines.covering(match),
    enclosing: match.inner ? enclosing(source, match) : match.label,
    omitted:
      to < code.length
        ? text(say`The rest: read it by ${field('cell')}, or raise ${field('budget')}.`)
        : undefined,
  };
}

/** Reading by position never waits for a long parse, which would only be to name the enclosing symbol. */
function skipsParse({ text, language }: Source, step: Step): boolean {
  const hasSymbols = language.format !== 'text';
  return hasSymbols && text.length > NAMED_CHARACTERS && !step.within && addressingOf(step) === 'position';
}

function isTargeted(step: Step): boolean {
  return hasTarget(step) || step.within !== undefined;
}
