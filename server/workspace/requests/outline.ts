// `stet/outline`.
import { statOf } from '../../disk/files.ts';
import { walk } from '../../disk/walk.ts';
import { estimateTokens } from '../../operations/listing.ts';
import { boundedOutline } from '../../operations/outline.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { FolderOutline, OutlineResult } from '../../protocol/results.ts';
import type { Client, FileRef } from '../access.ts';
import { openDocument } from './read.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Workspace } from '../workspace.ts';

/** Default budgets, in tokens. */
const budgets = { file: 8000, folder: 4000 };

export async function outline(
  workspace: Workspace,
  client: Client,
  params: Params<'stet/outline'>,
  job: Job,
): Promise<OutlineResult | Refusal> {
  const place = client.resolve(params.uri === undefined ? { path: params.path ?? '.' } : params);
  if (place instanceof Refusal) return place;
  if (statOf(place.real)?.isDirectory()) return outlineFolder(workspace, client, place, params, job);
  const opened = await openDocument(workspace, client, params);
  if (opened instanceof Refusal) return opened;
  const { source, content } = opened.document;
  const { items, omitted } = boundedOutline(source, params.budget ?? budgets.file, params.depth);
  return { path: place.path, version: content.version, lineCount: source.lines.count, items, omitted };
}

/** Paths come first in the budget, the shallowest first. What is left is shared among the files' top-level items. */
async function outlineFolder(
  workspace: Workspace,
  client: Client,
  { real }: FileRef,
  params: Params<'stet/outline'>,
  job: Job,
): Promise<FolderOutline> {
  const pace = pacer(job);
  let left = params.budget ?? budgets.folder;
  const places: FileRef[] = [];
  const omitted: string[] = [];
  for (const file of walk(workspace.root, real)) {
    await pace();
    if (!client.mayRead(file)) continue;
    const place = client.placeOf(file);
    left -= estimateTokens(place.path) + 4;
    if (left < 0) {
      omitted.push(`The files from ${place.path} on, and all deeper ones.`);
      break;
    }
    places.push(place);
  }
  const documents: FolderOutline['documents'] = [];
  let short = 0;
  for (const [i, { path, real }] of places.entries()) {
    await pace();
    const wanted = params.depth !== 0 && workspace.grammars.languageOf(path).format !== 'text';
    const share = Math.min(left, Math.max(40, (2 * left) / (places.length - i)));
    const state =
      wanted && share >= 20 ? await workspace.documents.load(real, true).catch(() => undefined) : undefined;
    const document = state instanceof Refusal ? undefined : state?.document;
    const shown = document && boundedOutline(document.source, share, params.depth ?? 1);
    if (wanted && (!shown || shown.omitted?.includes('items'))) short++;
    left -= shown?.cost ?? 0;
    documents.push({ path, lineCount: document?.source.lines.count, items: shown?.items });
    workspace.documents.sweep();
  }
  if (short > 0) omitted.push(`Some or all items of ${short} files.`);
  return {
    documents,
    omitted:
      omitted.length > 0
        ? `${omitted.join(' ')} Outline a subfolder or a file, or raise "budget".`
        : undefined,
  };
}
