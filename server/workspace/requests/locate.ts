// `stet/locate`.
import { statOf } from '../../disk/files.ts';
import { hasTarget } from '../../operations/kinds.ts';
import { locateAll } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import { checkTarget, withPlainTexts } from '../../operations/check-edit.ts';
import { CHARACTERS_PER_TOKEN } from '../../protocol/budget.ts';
import { field, say } from '../../protocol/message.ts';
import type { Params } from '../../protocol/requests.ts';
import type { LocateResult } from '../../protocol/results.ts';
import type { Client } from '../access.ts';
import { MatchList } from './match-list.ts';
import { openDocument, type OpenParts } from './open.ts';
import { runRegex } from '../documents/regex-runner.ts';
import { filesBelow, filesOfGlob, search, type SearchParts } from '../documents/search.ts';
import type { Job } from '../jobs.ts';

/** In tokens. */
const DEFAULT_BUDGET = 25_000;
/** A search stores the versions of its first files, for `rebase`. */
const STORED_FILES = 25;

export async function locate(
  parts: OpenParts & SearchParts,
  client: Client,
  params: Params<'stet/locate'>,
  job: Job,
): Promise<LocateResult | Refusal> {
  const step = withPlainTexts(params);
  const wrong = hasTarget(step)
    ? checkTarget(step)
    : new Refusal('invalid-params', 'There is nothing to locate.', {
        advice: say`Add a target such as ${field('pattern')}, ${field('symbol')} or ${field('oldText')}.`,
      });
  if (wrong) return wrong;
  const named = params.path !== undefined || params.uri !== undefined;
  if (named && params.glob !== undefined)
    return new Refusal('invalid-params', say`${field('path')} cannot go with ${field('glob')}.`);
  const place = client.resolve(named ? params : { path: '.' });
  if (place instanceof Refusal) return place;
  const listed = new MatchList(
    params.limit ?? Infinity,
    (params.budget ?? DEFAULT_BUDGET) * CHARACTERS_PER_TOKEN,
    params.wholeLines,
  );
  if (!statOf(place.real)?.isDirectory()) {
    const opened = await openDocument(parts, client, step);
    if (opened instanceof Refusal) return opened;
    const matches = await locateAll(opened.document.source, step, { runRegex });
    if (matches instanceof Refusal) return matches.with({ path: place.path });
    listed.add({ ...opened, matches });
    return listed.result();
  }
  const files = params.glob === undefined ? filesBelow(place.real) : filesOfGlob(client, params.glob);
  if (files instanceof Refusal) return files;
  let passed = 0;
  let stored = 0;
  const outcome = await search(parts, client, files, step, job, (found) => {
    // `occurrence` counts across the files, so this is its index among this file's matches.
    const wanted = step.occurrence && step.occurrence - 1 - passed;
    passed += found.matches.length;
    if (wanted !== undefined && wanted >= found.matches.length) return undefined;
    if (stored++ < STORED_FILES) parts.shown.show(found.place.real, found.document);
    if (wanted === undefined) return listed.add(found);
    listed.add({ ...found, matches: found.matches.slice(wanted, wanted + 1) });
    return 'enough';
  });
  return outcome instanceof Refusal ? outcome : listed.result(outcome.skipped);
}
