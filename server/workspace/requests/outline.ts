// `stet/outline`.
import { quotedConflictsNote } from '../../operations/conflicts/guard.ts';
import { namesIn, statOf } from '../../disk/files.ts';
import { boundedOutline } from '../../operations/outline.ts';
import { Refusal } from '../../operations/refusal.ts';
import { withCatalog } from '../../protocol/catalog.ts';
import { field, say, type Message } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { FolderOutline, OutlineResult } from '../../protocol/results.ts';
import type { Source } from '../../syntax/source.ts';
import { problems, whyUnparsed } from '../../syntax/structure.ts';
import { yielding } from '../../syntax/yielding.ts';
import { isBlank } from '../../text/indent.ts';
import type { Client, FileRef } from '../access.ts';
import type { Job } from '../jobs.ts';
import { filesBelow } from '../search/globs.ts';
import { listFiles, type SearchParts } from '../search/scan.ts';
import { mapFolder } from '../uses/map.ts';
import { openDocument, type OpenParts } from './open.ts';

/** Default budgets, in tokens. */
const budgets = { file: 8000, folder: 4000 };

export async function outline(
  parts: OpenParts & SearchParts,
  client: Client,
  params: Params<'stet/outline'>,
  job: Job,
): Promise<OutlineResult | Refusal> {
  const place = client.resolve(params.uri === undefined ? { path: params.path ?? '.' } : params);
  if (place instanceof Refusal) return place;
  if (statOf(place.real)?.isDirectory()) return outlineFolder(parts, client, place, params, job);
  const opened = await openDocument(parts, client, params);
  if (opened instanceof Refusal) return opened;
  const { source, content } = opened.document;
  const { items, omitted } = await yielding(() =>
    boundedOutline(source, params.budget ?? budgets.file, params.depth),
  );
  const why = items.length === 0 && params.depth !== 0 && !omitted ? await whyEmpty(source) : undefined;
  // YAML and short sections are as terse as their outline, which with line numbers may cost more than the file.
  const isTerse = ['yaml', 'markdown'].includes(source.language.format);
  return withCatalog((text) => ({
    path: place.path,
    version: content.version,
    lineCount: source.lines.count,
    items,
    length: isTerse && params.depth === undefined ? source.text.length : undefined,
    omitted: text(omitted ?? quotedConflictsNote(source) ?? why),
  }));
}

async function outlineFolder(
  parts: SearchParts,
  client: Client,
  folder: FileRef,
  { budget = budgets.folder, depth }: Params<'stet/outline'>,
  job: Job,
): Promise<FolderOutline> {
  const files = (await listFiles(parts, client, filesBelow(folder.real), job)).map((real) =>
    client.placeOf(real),
  );
  if (files.length > 0) return mapFolder(parts, client.placeOf(folder.real), files, { budget, depth }, job);
  const omitted =
    namesIn(folder.real).length === 0
      ? 'Nothing: the folder is empty.'
      : 'All that the folder holds: it is only empty folders, links, or files that are ignored or denied.';
  return { folders: [], documents: [], omitted };
}

/** Why a file's outline has no items. */
async function whyEmpty(source: Source): Promise<Message> {
  const { format, wasm } = source.language;
  if (isBlank(source.text)) return 'Nothing: the file is empty.';
  const instead = say`Read it, or search it with ${field('regex')}.`;
  if (format === 'text' || (format === 'code' && !wasm))
    return say`Its structure: stet has no grammar for this kind of file. ${instead}`;
  const fault = await yielding(
    () => whyUnparsed(source) ?? (problems(source).length > 0 && 'The file has syntax errors'),
  );
  if (fault) return say`Its structure. ${fault}. ${instead}`;
  const sought = { code: 'declarations', markdown: 'headings or tables' }[format as string] ?? 'keys';
  return say`Its text: the file has no ${sought}. ${instead}`;
}
