// Finds the file of a symbol that a read names without a path.
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import { field, filePath, joined, say, type Message } from '../../protocol/message.ts';
import type { Client } from '../access.ts';
import type { Job } from '../jobs.ts';
import { filesBelow } from './globs.ts';
import type { SearchParts } from './scan.ts';
import { search } from './search.ts';

/** How many files a refusal names. */
const LISTED = 15;

/** The one file that has the symbol, with notes on those that could not be searched. */
export async function onlyFileWith(
  parts: SearchParts,
  client: Client,
  step: Step,
  job: Job,
): Promise<{ path: string; notes: string[] } | Refusal> {
  const holders: { path: string; line: number }[] = [];
  const query = { files: filesBelow(parts.root), step };
  const outcome = await search(parts, client, query, job, ({ place, document, matches: [first] }) => {
    if (first) holders.push({ path: place.path, line: document.source.lines.numberAt(first.from) });
  });
  if (outcome instanceof Refusal) return outcome;
  const [only, second] = holders;
  if (only && !second) return { path: only.path, notes: outcome.notes };
  const name = JSON.stringify(step.symbol!.slice(0, 200));
  if (!only)
    return new Refusal('not-found', `No file has a symbol named ${name}.`, {
      advice: joined([...outcome.notes, say`Add ${field('path')} to see the names most like it.`], ' '),
    });
  const places = holders.slice(0, LISTED).map(({ path, line }): Message => say`${filePath(path)}:${line}`);
  const more = holders.length > LISTED && ` and ${holders.length - LISTED} more`;
  return new Refusal(
    'ambiguous',
    say`${holders.length} files have ${name}: ${joined(places, ', ')}${more}.`,
    {
      advice: say`Add ${field('path')}.`,
    },
  );
}
