// What an edit by key says besides its result: what it passed over, how it read a name, and a change of type.
import type { Message } from '../../protocol/message.ts';
import type { DataNode, Kind } from '../../syntax/data/node.ts';
import { lineEnd } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { clip } from '../listing.ts';
import type { Step } from '../target.ts';
import type { DataDraft } from './draft.ts';
import { formatRules } from './formats.ts';
import { nameOf, type KeyMatch } from './match.ts';

export function matchNotes({ lacking, resolution: { loose } }: KeyMatch): Message[] {
  const notes: Message[] = [];
  if (lacking) notes.push(`Passed over ${counted(lacking, 'selected value')} without the rest of the path.`);
  if (loose) notes.push(`Took the name for ${nameOf(loose)}. A name in quotes is taken as it stands.`);
  return notes;
}

/** Null is left out, as a value that replaces it is the key's first. */
const TYPES: Partial<Record<Kind, string>> = {
  string: 'a string',
  number: 'a number',
  boolean: 'a boolean',
  array: 'an array',
  object: 'an object',
};

export function typeNotes({ replaced }: DataDraft, node: DataNode, { value, at }: Step): Message[] {
  const shape = value === undefined || at ? undefined : replaced.get(node)?.shape;
  const before = TYPES[node.kind];
  const after = shape?.kind === 'null' ? 'null' : shape && TYPES[shape.kind];
  if (!before || !after || before === after) return [];
  const change = `${nameOf(node)} changed its type, from ${before} to ${after}.`;
  const meantAsText = node.kind === 'string' && shape!.children.length === 0 && typeof value !== 'object';
  return [meantAsText ? `${change} For text, send the string ${JSON.stringify(String(value))}.` : change];
}

/** INI readers differ on whether a comment may end a line, so taking one for a comment is a guess. */
export function commentNotes({ tree: { format, text }, replaced }: DataDraft, node: DataNode): Message[] {
  const guessed = formatRules[format].guessesComments && replaced.has(node);
  const rest = guessed ? text.slice(node.to, lineEnd(text, node.to)).trim() : '';
  return rest ? [`Took ${JSON.stringify(clip(rest, 60))} for a comment, and kept it.`] : [];
}
