// Signs that a use may be another symbol altogether: a qualifier, as in `console.log`, or a declaration of its own.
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

/** `places` has the first declaration of the name in each other file. */
export function notesOnTwins(places: readonly Message[]): Message[] {
  if (places.length === 0) return [];
  const rest = places.length > LISTED && ` and in ${places.length - LISTED} more files`;
  return [
    say`The name is also declared at ${joined(places.slice(0, LISTED), ', ')}${rest}, which may be another symbol.`,
  ];
}
