// `stet/outline`.
import { statOf } from '../../disk/files.ts';
import { walk } from '../../disk/walk.ts';
import { estimateTokens } from '../../operations/listing.ts';
import { boundedOutline } from '../../operations/outline.ts';
import { Refusal } from '../../operations/refusal.ts';
import { withCatalog } from '../../protocol/catalog.ts';
import { field, say } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { FolderOutline, OutlineResult } from '../../protocol/results.ts';
import type { Client, FileRef } from '../access.ts';
import type { Document } from '../document.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import { openDocument, type OpenParts } from './open.ts';

/** Default budgets, in tokens. */
const budgets = { file: 8000, folder: 4000 };

type FolderParts = Pick<Parts, 'root' | 'grammars' | 'documents'>;

export async function outline(
  parts: OpenParts & FolderParts,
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
  const { items, omitted } = boundedOutline(source, params.budget ?? budgets.file, params.depth);
  return withCatalog((text) => ({
    path: place.path,
    version: content.version,
    lineCount: source.lines.count,
    items,
    omitted: text(omitted),
  }));
}

/** Paths come first in the budget, the shallowest first. What is left is shared among the files' top-level items. */
async function outlineFolder(
  parts: FolderParts,
  client: Client,
  { real }: FileRef,
  params: Params<'stet/outline'>,
  job: Job,
): Promise<FolderOutline> {
  const pace = pacer(job);
  const { places, firstOmitted, spare } = await listFiles(
    parts.root,
    client,
    real,
    params.budget ?? budgets.folder,
    job,
  );
  let left = spare;
  const omitted =
    firstOmitted === undefined ? [] : [`The files from ${firstOmitted} on, and all deeper ones.`];
  const documents: FolderOutline['documents'] = [];
  let incomplete = 0;
  for (const [i, { path, real }] of places.entries()) {
    await pace();
    const wanted = params.depth !== 0 && parts.grammars.languageOf(path).format !== 'text';
    const share = Math.min(left, Math.max(40, (2 * left) / (places.length - i)));
    const document = wanted && share >= 20 ? await scanIfReadable(parts, real) : undefined;
    const shown = document && boundedOutline(document.source, share, params.depth ?? 1);
    if (wanted && !shown?.hasAllItems) incomplete++;
    left -= shown?.cost ?? 0;
    documents.push({ path, lineCount: document?.source.lines.count, items: shown?.items });
  }
  if (incomplete > 0) omitted.push(`Some or all items of ${incomplete} files.`);
  if (omitted.length === 0) return { documents };
  return withCatalog((text) => ({
    documents,
    omitted: text(say`${omitted.join(' ')} Outline a subfolder or a file, or raise ${field('budget')}.`),
  }));
}

/** A file that cannot be read is listed without items, and does not fail the folder's outline. */
async function scanIfReadable({ documents }: FolderParts, real: string): Promise<Document | undefined> {
  const state = await documents.load(real, 'scan').catch(() => undefined);
  return state instanceof Refusal ? undefined : state?.document;
}

/** The files whose paths fit the budget, and the tokens that they leave. */
async function listFiles(
  root: string,
  client: Client,
  folder: string,
  budget: number,
  job: Job,
): Promise<{ places: FileRef[]; firstOmitted?: string; spare: number }> {
  const pace = pacer(job);
  const places: FileRef[] = [];
  let spare = budget;
  for (const file of walk(root, folder)) {
    await pace();
    if (!client.mayRead(file)) continue;
    const place = client.placeOf(file);
    spare -= estimateTokens(place.path) + 4;
    if (spare < 0) return { places, firstOmitted: place.path, spare };
    places.push(place);
  }
  return { places, spare };
}
