// What a language server is asked about a name, and what is known of each identifier that spells it.
import type { Meaning } from '../../operations/uses/resolution.ts';
import type { Place } from '../../servers/language-server.ts';
import type { Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import type { Identifier } from '../../syntax/uses/identifiers.ts';
import type { Span } from '../../text/lines.ts';
import type { Client, FileRef } from '../access.ts';
import type { Turn } from '../servers/turn.ts';

/** A file that holds the name. */
export interface Holder {
  readonly place: FileRef;
  readonly source: Source;
  readonly identifiers: readonly Identifier[];
  readonly meanings: Map<number, Meaning>;
}

export interface Start {
  readonly holder: Holder;
  readonly identifier: Identifier;
  readonly declaration: Declaration | undefined;
}

export interface Question {
  readonly client: Client;
  readonly name: string;
  /** The declaration that the server is asked about: the first of `starts`, which are all that the target names. */
  readonly start: Start;
  readonly starts: readonly Start[];
  readonly holders: ReadonlyMap<string, Holder>;
  readonly newName: string | undefined;
}

/** The span of a server's place, if the name stands there in a file that the search found. */
export function spanOf(
  turn: Turn,
  { holders, name }: Question,
  { real, range }: Place,
): [Holder, Span] | undefined {
  const holder = holders.get(real);
  if (!holder || turn.server.textOf(real) !== holder.source.text) return undefined;
  const { lines, text } = holder.source;
  const span = { from: lines.offsetAt(range.start), to: lines.offsetAt(range.end) };
  return text.slice(span.from, span.to) === name ? [holder, span] : undefined;
}
