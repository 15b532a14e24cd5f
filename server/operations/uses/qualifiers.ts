// A plain name that follows a qualifier may be another symbol altogether, as `log` is in `console.log`.
import { filePath, joined, say, type Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import { isQualified } from '../../syntax/uses/identifiers.ts';
import { innermost } from '../innermost.ts';
import { clip } from '../listing.ts';
import type { UseMatch } from './target.ts';

const LISTED = 5;

/** The qualifier of each use that is not certain, with its place: `console.` at `log.ts:2`. */
export function qualifiersOf(file: Source, uses: readonly UseMatch[]): [string, Message][] {
  return uses.flatMap((use): [string, Message][] => {
    const { source, match } = innermost(file, use);
    const reader = readSource(source);
    if (use.certain || use.role === 'import' || !isQualified(reader, match)) return [];
    const mark = reader.previousCode(match.from)!;
    const qualifier = clip(reader.previousCode(mark.from)?.text ?? '', 40) + mark.text;
    return [[qualifier, say`${filePath(file.path)}:${file.lines.numberAt(use.from)}`]];
  });
}

export function noteOnQualifiers(places: ReadonlyMap<string, Message>): Message | undefined {
  if (places.size === 0) return undefined;
  const listed = [...places].slice(0, LISTED).map(([qualifier, place]) => say`${qualifier} at ${place}`);
  const rest = places.size > LISTED && ` and ${places.size - LISTED} more`;
  return say`Some follow a qualifier, and may mean another symbol: ${joined(listed, ', ')}${rest}.`;
}
