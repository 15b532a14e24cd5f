// A search is read like grep's output: a word alone says nothing, so each match comes with its whole lines.
import type { LocatedMatch } from '../../protocol/results.ts';
import type { Stet } from '../stet.ts';
import { unlessRefused } from './session/conversation.ts';

/** A match stays as it is when its lines hold more than this many other characters. */
const SURROUNDINGS = 200;

export async function onWholeLines(stet: Stet, matches: readonly LocatedMatch[]): Promise<LocatedMatch[]> {
  const widened: LocatedMatch[] = [];
  for (const match of matches) {
    const { path, lines, version } = match;
    const budget = Math.ceil((match.text.length + SURROUNDINGS) / 3.5);
    const read = await stet.read({ path, lines, budget }).catch(unlessRefused);
    const text = read?.version === version && !read.omitted ? read.text : match.text;
    const last = widened.at(-1);
    if (last?.path !== path || last.lines[0] !== lines[0] || last.text !== text)
      widened.push({ ...match, text });
  }
  return widened;
}
