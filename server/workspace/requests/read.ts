// `stet/read`.
import { clip } from '../../operations/listing.ts';
import { hasTarget, kindOf, locateMeant } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import { checkTarget, withPlainTexts } from '../../operations/check-edit.ts';
import type { Step } from '../../operations/target.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ReadResult } from '../../protocol/results.ts';
import { enclosing } from '../../syntax/structure.ts';
import { isBlank } from '../../text/indent.ts';
import type { Client, FileRef } from '../access.ts';
import { decodedFor, difference, type Document } from '../documents/document.ts';
import { missingFile } from '../refusals/elsewhere.ts';
import { CHARACTERS_PER_TOKEN, cutAt, MatchList } from './match-list.ts';
import { refuse, type RefusalReport } from '../refusals/report.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Workspace } from '../workspace.ts';

/** Default budgets, in tokens. A named part of a file is read whole, since it may be written back. */
const budgets = { file: 25_000, part: 500_000, difference: 4000 };

export const binary = new Refusal('binary', 'The file is binary: it holds NUL bytes.', {
  advice: 'If it is UTF-16 with no BOM, name its "encoding".',
});

interface Opened {
  readonly place: FileRef;
  readonly document: Document;
  readonly notes: string[];
}

export async function openDocument(
  workspace: Workspace,
  client: Client,
  params: Step,
): Promise<Opened | Refusal> {
  const place = client.resolve(params);
  if (place instanceof Refusal) return place;
  const silent = await workspace.buffers.flush([place.real], false);
  const state = await workspace.documents.load(place.real);
  if (state instanceof Refusal) return state.with({ path: place.path });
  if (!state.document) return missingFile(client, place);
  const document = decodedFor(state.document, params);
  if (document instanceof Refusal) return document;
  if (document.content.binary) return binary.with({ path: place.path });
  workspace.archive.show(place.real, document);
  const notes = [
    ...silent.map(({ editor }) => `${editor.name} is not answering, so its latest typing may be missing.`),
    ...(state.unsaved ? [state.conflict ?? `This is the unsaved text in ${state.unsaved.editor.name}.`] : []),
    ...(document.content.conventions.guessed
      ? [`Read as ${document.content.conventions.codec.name}, a guess; "encoding" overrides it.`]
      : []),
  ];
  return { place, document, notes };
}

export async function read(
  workspace: Workspace,
  client: Client,
  params: Params<'stet/read'>,
): Promise<ReadResult | RefusalReport | Refusal> {
  const step = withPlainTexts(params);
  const opened = checkTarget(step) ?? (await openDocument(workspace, client, step));
  if (opened instanceof Refusal) return opened;
  const { place, document, notes } = opened;
  const { source, content } = document;
  const { path } = place;
  const targeted = hasTarget(step) || step.within !== undefined;
  const about = {
    path,
    version: content.version,
    lineCount: source.lines.count,
    ...(notes.length > 0 && { notes }),
  };
  if (params.since !== undefined) {
    if (targeted)
      return new Refusal(
        'invalid-params',
        '"since" gives the difference of the whole file, and takes no target.',
      );
    const earlier = workspace.archive.recall(params.since, document);
    if (!earlier)
      return new Refusal('stale', `Version ${clip(params.since, 20)} is not stored.`, {
        path,
        version: content.version,
        advice: 'Read without "since".',
      });
    const diff = difference(earlier, document, (params.budget ?? budgets.difference) * CHARACTERS_PER_TOKEN);
    return { ...about, text: diff, diff, lines: [1, Math.max(1, source.lines.count)] };
  }
  const matches = await locateMeant(source, step, { runRegex });
  if (matches instanceof Refusal) return refuse(workspace, [{ refusal: matches, place, document }]);
  const [first] = matches;
  if (!first) return { ...about, text: '', lines: [1, 1], matches: [] };
  const room =
    (params.budget ?? (targeted && !step.lines && !step.all ? budgets.part : budgets.file)) *
    CHARACTERS_PER_TOKEN;
  if (matches.length > 1) {
    const listed = new MatchList(Infinity, room);
    listed.add({ place, document, matches });
    const lines: [number, number] = [listed.matches[0]!.lines[0], listed.matches.at(-1)!.lines[1]];
    return { ...about, text: listed.matches.map(({ text }) => text).join('\n'), lines, ...listed.result() };
  }
  const extras = kindOf(source, step).read?.(source, first) ?? {};
  const symbol = targeted ? enclosing(source, first) : undefined;
  const to = cutAt(source.text, first, room);
  const lines = source.lines.covering({ from: first.from, to });
  const lead = source.text.slice(source.lines.start(lines[0]), first.from);
  const indent = lead && isBlank(lead) ? lead : undefined;
  const result = {
    ...about,
    text: source.text.slice(first.from, to),
    indent,
    lines,
    enclosing: symbol,
    ...extras,
  };
  if (to === first.to) return result;
  const rest =
    source.text[to - 1] === '\n'
      ? `read "lines": [${lines[1] + 1}, ${source.lines.covering(first)[1]}]`
      : 'read on by "range"';
  return {
    ...result,
    value: undefined,
    rows: extras.rows?.slice(0, Math.max(0, lines[1] - lines[0] - 1)),
    omitted: `The text stops in line ${lines[1]}: ${rest}, or raise "budget".`,
  };
}
