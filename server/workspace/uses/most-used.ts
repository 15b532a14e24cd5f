// Finds the files of a folder that its other files use most. It reads them past the document store, parses none,
// and keeps each file's digest for as long as the file's metadata stays the same.
import { bytesOf, stampOf, statOf } from '../../disk/files.ts';
import { unlessUnreadable } from '../../disk/readable.ts';
import { rankFiles, type DigestedFile, type RankedFile } from '../../operations/uses/ranking.ts';
import { digestOf, type Digest } from '../../syntax/uses/digest.ts';
import { useRulesOf, type UseRules } from '../../syntax/uses/rules.ts';
import { BoundedMap } from '../../text/bounded-map.ts';
import { Content } from '../../text/content.ts';
import type { FileRef } from '../access.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';

/** At most so many files are read, the shallowest first, and so many bytes in all. */
const MAX_FILES = 5000;
const MAX_BYTES = 40_000_000;
/** A larger file is generated or bundled. */
const MAX_FILE_BYTES = 500_000;
/** Tests, samples and copies of other projects say little about what a project is made of. */
const PERIPHERAL =
  /(?:^|\/)(?:_*(?:(?:\w+_)?tests?|specs?|fixtures?|mocks?|testdata|examples?|bench(?:marks?|es)?)_*|vendor|third_party|site-packages|\.[^/]+)\/|[._-](?:test|spec|min)\.[^/]+$|(?:^|\/)test_[^/]+$/;

const digests = new BoundedMap<string, { stamp: string; digest: Digest }>(2 * MAX_FILES);

export interface MostUsed {
  readonly ranked: readonly RankedFile[];
  /** How many files of code were over the limits above. */
  readonly unread: number;
}

/** `files` lie below `folder`, the shallowest first. */
export async function mostUsed(
  { grammars }: Pick<Parts, 'grammars'>,
  folder: FileRef,
  files: readonly FileRef[],
  job: Job,
): Promise<MostUsed> {
  const pace = pacer(job);
  const isCode = ({ path }: FileRef): boolean => grammars.languageOf(path).wasm !== undefined;
  const below = folder.path === '' ? 0 : folder.path.length + 1;
  const central = files.filter(({ path }) => !PERIPHERAL.test(path.slice(below))).filter(isCode);
  const wanted = central.length > 0 ? central : files.filter(isCode);
  const digested: DigestedFile[] = [];
  let bytes = 0;
  let reached = 0;
  for (const file of wanted) {
    const { path } = file;
    if (reached === MAX_FILES || bytes > MAX_BYTES) break;
    reached++;
    await pace();
    const language = grammars.languageOf(path);
    const rules = useRulesOf({ grammars, language });
    // A file that cannot be read is only left unranked.
    const read = unlessUnreadable(() => readDigest(file, rules));
    if (!read) continue;
    bytes += read.size;
    digested.push({ path, digest: read.digest, rules, family: language.dialect });
  }
  const ranking = rankFiles(digested);
  for (let step = ranking.next(); ; step = ranking.next()) {
    if (step.done) return { ranked: step.value, unread: wanted.length - reached };
    await pace();
  }
}

function readDigest({ path, real }: FileRef, rules: UseRules): { digest: Digest; size: number } | undefined {
  const stats = statOf(real);
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  const stamp = stampOf(stats);
  const known = digests.get(real);
  if (known && known.stamp === stamp) return { digest: known.digest, size: stats.size };
  const digest = digestOf(path, Content.decode(bytesOf(real) ?? Buffer.alloc(0)).text, rules);
  if (stamp) digests.set(real, { stamp, digest });
  return { digest, size: stats.size };
}
