// What a language server has said of the identifiers that spell a symbol's name.
import type { Message } from '../../protocol/message.ts';
import type { Source } from '../../syntax/source.ts';
import type { Change } from '../../text/changes.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';

export interface Meaning {
  /** False for a namesake: an identifier that is known to mean something else. */
  readonly isUse: boolean;
  /** For a use that is no identifier to the grammar, such as the key in `cart['add']`: where it ends. */
  readonly endsAt?: number;
  /** What a rename makes of it, where that is more than the new name: `save` in `{save}` may become `save: store`. */
  readonly renamed?: Change;
}

export interface Resolution {
  /** By path: the text that the server saw, and the meanings by offset. An identifier with none is uncertain. */
  readonly files: ReadonlyMap<
    string,
    { readonly text: string; readonly meanings: ReadonlyMap<number, Meaning> }
  >;
  /** Why some identifiers have no meaning, as a sentence. */
  readonly doubt?: Message;
  /** What the server has against a rename. */
  readonly objection?: Refusal;
  /** The doubt is only that there is no server to ask. A refusal says so, but a search would repeat it every time. */
  readonly isUsual?: boolean;
}

export interface UsesStep extends Step {
  readonly resolution?: Resolution;
}

/** Meanings hold only for the very text that the server saw. */
export function meaningsIn(source: Source, resolution: Resolution | undefined): ReadonlyMap<number, Meaning> {
  const file = resolution?.files.get(source.path);
  return file?.text === source.text ? file.meanings : new Map();
}

/** Whether the server saw another text of this file. */
export function isOutdated(source: Source, resolution: Resolution | undefined): boolean {
  const file = resolution?.files.get(source.path);
  return file !== undefined && file.meanings.size > 0 && file.text !== source.text;
}

/** In a changed text every identifier is uncertain, so `all` would take those that were known to be namesakes. */
export function refuseOutdated(source: Source, resolution: Resolution | undefined): Refusal | undefined {
  if (!isOutdated(source, resolution)) return undefined;
  const { meanings } = resolution!.files.get(source.path)!;
  if ([...meanings.values()].every(({ isUse }) => isUse)) return undefined;
  return new Refusal('stale', `The file has another symbol of that name. ${OUTDATED}`);
}

export const OUTDATED =
  'The language server saw the text as it was before an earlier edit or a write. Send this edit first, or alone.';
